import { BUDGETS } from '../budgets';
import type { Budget, Figure, Suite } from '../measure';
import { quickCommands } from './commands';
import { analyticsOf } from './healing';
import { listsOf } from './history';
import { liveLine } from './live';
import { longLog } from './logs';
import { pages } from './pages';
import { waiting } from './waiting';

const MILLION = 1_000_000;

const PARTS: Suite[] = [
  (report) => liveLine(report, 50, 20),
  longLog,
  (report) => listsOf(report, MILLION),
  (report) => analyticsOf(report, MILLION),
  pages,
  quickCommands,
  waiting,
];

/** One line for each budget, with the worst of the figures that it bounds. */
export const budgets: Suite = async (report) => {
  for (const part of PARTS) {
    const figures: Figure[] = [];
    await part((figure) => figures.push(figure));
    for (const budget of Object.values<Budget>(BUDGETS)) {
      const bounded = figures.filter((figure) => figure.budget === budget).sort((a, b) => a.value - b.value);
      const worst = bounded.at('atMost' in budget ? -1 : 0);
      if (worst) report({ ...worst, what: bounded.length > 1 ? `${budget.row} (${worst.what})` : `${budget.row}` });
    }
  }
};
