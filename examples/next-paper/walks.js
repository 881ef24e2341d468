// Random walks that lean towards the mass, for any problem. It prints each better plan.
//   node walks.js PROBLEM.json SECONDS SEED
const [file, seconds, seed] = process.argv.slice(2);
const problem = JSON.parse(require("fs").readFileSync(file, "utf8"));
const { horizon, searchers, kinds, motions, places, visibility, reward } = problem;

let state = Number(seed) + 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;

// canEnd[kind][step] holds the states from which the last step can still be on an end.
const canEnd = kinds.map(({ moves, ends }) => {
  const sets = [new Set(ends)];
  while (sets.length < horizon)
    sets.unshift(new Set([...moves.keys()].filter((x) => moves[x].some((y) => sets[0].has(y)))));
  return sets;
});

// The target's states that a searcher in state x sees, each with its chance of detection.
function seen(kind, x, step) {
  const on = (v) => (places ? [...places[step].keys()].filter((r) => places[step][r] === v) : [v]);
  return kinds[kind].looks[x].flatMap(([v, p]) => on(v).map((r) => [r, p * visibility[step]]));
}

function walk() {
  let mass = [...problem.prior], value = 0;
  const paths = searchers.map(() => []);
  for (let step = 0; step < horizon; step++) {
    searchers.forEach(({ kind, starts, done }, j) => {
      const gain = (x) => seen(kind, x, step).reduce((sum, [r, p]) => sum + p * mass[r], 0);
      const x = (step ? [paths[j][step - 1]] : starts)
        .flatMap((from) => kinds[kind].moves[from])
        .filter((x) => canEnd[kind][step].has(x) && (step >= done.length || x === done[step]))
        .map((x) => [(gain(x) + 1e-4) * random(), x])
        .sort((a, b) => b[0] - a[0])[0][1];
      value += reward[step] * gain(x);
      for (const [r, p] of seen(kind, x, step)) mass[r] *= 1 - p;
      paths[j].push(x);
    });
    const next = mass.map(() => 0);
    motions[step % motions.length].forEach((row, r) => {
      for (const [s, p] of row) next[s] += p * mass[r];
    });
    mass = next;
  }
  return { paths, value };
}

let best = -1;
do {
  const plan = walk();
  if (plan.value > best) {
    best = plan.value;
    require("fs").writeSync(1, JSON.stringify(plan) + "\n");
  }
} while (process.uptime() < Number(seconds));
