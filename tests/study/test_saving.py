import matplotlib.pyplot as plt
import pandas as pd
import pytest

from copwin import InputError, load_results
from copwin.experiment import Finding, Table, with_data
from copwin.experiment._exhibits import LIST_VARIABLE, declared
from copwin.study import Results, plain


@pytest.fixture
def results(tmp_path):
    return Results(tmp_path)


def saved(results, table, **options):
    results.save_table(table, "t", **options)
    return {form: path.read_text("utf-8") for form, path in results.table_files("t").items()}


def test_text_stays_text_in_every_format(results):
    table = pd.DataFrame({"<i>_": ["=A1", r"[R&D] 5% \x", "<script>"], "n": [-1, 2, 3]})
    files = saved(results, table)
    assert files["csv"] == "<i>_,n\n'=A1,-1\n[R&D] 5% \\x,2\n<script>,3\n"
    assert r"\textless{}i\textgreater{}\_ & n" in files["tex"]
    assert r"{[}R\&D{]} 5\% \textbackslash{}x & 2" in files["tex"]
    assert "&lt;script&gt;" in files["html"]
    assert "<i>" not in files["html"]


def test_formats_and_bold_leave_the_csv_exact(results):
    table = pd.DataFrame({("ours", "value"): [0.123456789, None], ("ours", "n"): [12345, 1]})
    files = saved(results, table, formats={("ours", "value"): "{:.2f}"}, bold=table > 10)
    assert files["csv"] == "ours value,ours n\n0.123456789,12345\n,1\n"
    assert r"0.12 & \bfseries 12,345 \\" in files["tex"]
    assert "\N{EN DASH} & 1 " in files["tex"]


def test_an_empty_table_keeps_its_header(results):
    assert saved(results, pd.DataFrame(columns=["a", "b"]))["csv"] == "a,b\n"


def test_a_figure_with_a_users_label_is_saved_the_same_each_time(results):
    contents = []
    for _ in range(2):
        figure, axes = plt.subplots()
        axes.set_title(plain(r"$\no such macro$"))
        results.save_figure(figure, "f")
        contents.append([path.read_bytes() for path in results.figure_files("f").values()])
    assert contents[0] == contents[1]
    assert [content[:4] for content in contents[0]] == [b"%PDF", b"\x89PNG"]


def test_saving_leaves_a_figure_its_layout_engine(results):
    figure = plt.figure(figsize=(1, 1), layout="constrained")
    engine = figure.get_layout_engine()
    results.save_figure(figure, "f")
    assert figure.get_layout_engine() is engine


def test_a_figure_s_data_are_saved_exactly_and_never_outlive_it(results):
    data = pd.DataFrame({"y": [1 / 3]}, pd.Index(["=a"], name="x"))
    results.save_figure(with_data(plt.figure(figsize=(1, 1)), data), "f")
    assert results.figure_data_file("f").read_text() == "x,y\n'=a,0.3333333333333333\n"
    results.save_figure(plt.figure(figsize=(1, 1)), "f")
    assert not results.figure_data_file("f").exists()


def test_findings_and_terms_are_listed_once_and_shown_as_text(results, tmp_path, monkeypatch):
    monkeypatch.setenv(LIST_VARIABLE, str(tmp_path / "list"))
    for _ in range(2):
        shown = results.save_summary([Finding("a < b", ["t"])], {"a": "<i>"})
    assert declared(tmp_path / "list") == ([], [("a < b", ["t"])], {"a": "<i>"})
    assert "<p>a &lt; b</p><ul><li><b>a</b>: &lt;i&gt;</li></ul>" in shown.data


def test_a_notebook_shows_a_table_as_it_is_printed():
    frame = pd.DataFrame({"name": ["<a>"], "value": [0.126]})
    shown = Table(frame, {"value": "{:.2f}"}, frame[["value"]] > 0)._repr_html_()
    assert ">&lt;a&gt;</td>" in shown
    assert "><b>0.13</b></td>" in shown


def test_a_wrong_folder_or_a_study_that_was_not_run_is_refused(results):
    with pytest.raises(InputError, match=r"provenance\.json does not exist"):
        load_results(results.folder)
    results.provenance_file.write_text('{"format_version": 1, "config": {"studies": ["games"]}}')
    with pytest.raises(InputError, match="holds no search study, only games"):
        _ = load_results(results.folder).runs


def test_missing_results_and_other_formats_are_refused(results):
    with pytest.raises(InputError, match="run the workflow first"):
        results.records("search")
    results.provenance_file.write_text('{"format_version": 99}')
    with pytest.raises(InputError, match="has format 99"):
        _ = results.config
