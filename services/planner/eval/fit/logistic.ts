import { chanceOf, type Signs, type Weights } from "#proto/routing";

export type Example = { signs: Signs; right: boolean };

const penalties = [1, 3, 10, 30, 100, 300];
const folds = 5;
const sweeps = 300;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** A ridge logistic regression, with the penalty that best predicts examples left out of the fit. */
export function fitLogistic(examples: Example[]): Weights {
  // Neighbours come from one file, so each fold is a run of them.
  const foldOf = (index: number): number => Math.floor((index * folds) / examples.length);
  const heldOutLoss = (penalty: number): number =>
    sum(
      Array.from({ length: folds }, (_, fold) => {
        const weights = fitRidge(
          examples.filter((_, index) => foldOf(index) !== fold),
          penalty,
        );
        return sum(examples.filter((_, index) => foldOf(index) === fold).map((each) => loss(weights, each)));
      }),
    );
  const losses = penalties.map(heldOutLoss);
  return fitRidge(examples, penalties[losses.indexOf(Math.min(...losses))] ?? 1);
}

function loss(weights: Weights, { signs, right }: Example): number {
  const chance = chanceOf(weights, signs);
  return -Math.log(right ? chance : 1 - chance);
}

type Column = {
  name: string;
  mean: number;
  scale: number;
  values: number[];
  weight: number;
  penalty: number;
};

function standardise(examples: Example[], name: string, penalty: number): Column {
  const raw = examples.map(({ signs }) => signs[name] ?? 0);
  const mean = sum(raw) / raw.length;
  const scale = Math.sqrt(sum(raw.map((value) => (value - mean) ** 2)) / raw.length);
  return { name, mean, scale, values: raw.map((value) => (value - mean) / scale), weight: 0, penalty };
}

/** Newton steps, one weight at a time. */
function fitRidge(examples: Example[], penalty: number): Weights {
  const names = [...new Set(examples.flatMap(({ signs }) => Object.keys(signs)))].sort();
  const signs = names.map((name) => standardise(examples, name, penalty)).filter(({ scale }) => scale > 1e-9);
  // A slight penalty keeps the bias finite when every example has the same outcome.
  const bias = { name: "bias", mean: 0, scale: 1, values: examples.map(() => 1), weight: 0, penalty: 0.1 };
  const rows = examples.map(({ right }) => ({ truth: Number(right), logit: 0 }));
  for (let sweep = 0, moved = 1; sweep < sweeps && moved > 1e-3; sweep++)
    moved = Math.max(...[bias, ...signs].map((column) => improve(column, rows)));

  const offset = sum(signs.map(({ weight, mean, scale }) => (weight * mean) / scale));
  const weights = [{ ...bias, weight: bias.weight - offset }, ...signs];
  return Object.fromEntries(
    weights.map(({ name, weight, scale }) => [name, Number((weight / scale).toFixed(4))]),
  );
}

/** Returns how far the weight moved. */
function improve(column: Column, rows: { truth: number; logit: number }[]): number {
  let slope = -column.penalty * column.weight;
  let curvature = column.penalty;
  rows.forEach(({ truth, logit }, index) => {
    const [chance, value] = [1 / (1 + Math.exp(-logit)), column.values[index] ?? 0];
    slope += (truth - chance) * value;
    curvature += chance * (1 - chance) * value * value;
  });
  const step = Math.max(-1, Math.min(1, slope / curvature));
  column.weight += step;
  rows.forEach((row, index) => {
    row.logit += step * (column.values[index] ?? 0);
  });
  return Math.abs(step);
}
