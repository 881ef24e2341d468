"""The report as its readers meet it: pages in a real browser, and tables in a real article."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver

WIDTH, HEIGHT = 1366, 768
ARTICLE = r"""\documentclass[%s]{article}
\usepackage{booktabs}
\begin{document}
%s
\end{document}
"""


@contextmanager
def chromium():
    """A browser with a laptop's screen."""
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs Debian's chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    # Chromium's sandbox refuses to run as root, which CI is.
    for flag in "headless", "no-sandbox", "disable-dev-shm-usage", "disable-background-networking":
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        screen = {"width": WIDTH, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        yield browser


def faults_on_opening(browser, page):
    """Open a page. List what it loads, its errors, what is clipped, and links that lead nowhere."""
    assert page.exists()
    browser.get("about:blank")
    browser.get_log("performance")
    browser.get(page.as_uri())
    events = (json.loads(entry["message"])["message"] for entry in browser.get_log("performance"))
    loaded = {
        event["params"]["request"]["url"]
        for event in events
        if event["method"] == "Network.requestWillBeSent"
    }
    faults = [f"loads {url}" for url in loaded - {page.as_uri()} if not url.startswith("data:")]
    faults += [entry["message"] for entry in browser.get_log("browser")]
    faults += browser.execute_script("""
        const all = (selector) => [...document.querySelectorAll(selector)];
        const clipped = all("html, .bar, .box").filter((it) => it.scrollWidth > it.clientWidth);
        const lost = all("a[href^='#']").filter(
            (a) => a.hash && !document.getElementById(decodeURIComponent(a.hash.slice(1))));
        return [
            ...clipped.map((each) => `clips ${each.closest("figure")?.id ?? "the page"}`),
            ...lost.map((a) => `lacks ${a.hash}`),
            ...all("img").filter((img) => !img.naturalWidth).map((img) => `lacks ${img.alt}`),
        ];""")
    files = browser.execute_script("""
        const links = [...document.links].filter((a) => a.protocol == "file:");
        return links.map((a) => decodeURIComponent(a.pathname));""")
    return faults + [f"lacks {file}" for file in files if not (page.parent / file).exists()]


def faults_in_an_article(tables, folder, size="10pt"):
    """Input each LaTeX file after a paragraph. List LaTeX's errors, and what runs off the page."""
    finder = shutil.which("pdflatex") and shutil.which("kpsewhich")
    if not finder or subprocess.run([finder, "booktabs.sty"], capture_output=True).returncode:
        pytest.skip("needs pdflatex and booktabs, as in Debian's texlive-latex-recommended")
    for table in tables:
        shutil.copy(table, folder)
    body = "\n".join(f"Text.\n\n\\input{{{table.name}}}\n\\clearpage" for table in tables)
    (folder / "article.tex").write_text(ARTICLE % (size, body))
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "article.tex"]
    subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    log = (folder / "article.log").read_text(encoding="latin-1")
    faults = re.findall(r"^(?:!|Overfull|Missing character).*", log, re.MULTILINE)
    unwrapped = log.replace("\n", "")
    return faults + [f"{each.name} was not read" for each in tables if each.name not in unwrapped]
