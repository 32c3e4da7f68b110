// A step's name says whether it is safe to repeat, so that the verdict need not take the product's word for it.
export const isUnsafe = (step: string): boolean => step.startsWith('unsafe');
export const hasEffect = (step: string): boolean => /^(un)?safe/.test(step);

export const SECRET = { name: 'SINK_KEY', value: 'the-key-of-the-sink' };
export const SCHEDULED = ['tick-a', 'tick-b'];
/** The routines that are started at random. A name that stands twice is started twice as often. */
export const MIX = ['requests', 'commands', 'flaky', 'fan', 'parent', 'limited', 'limited', 'waits', 'gate', 'secret'];
export const EFFECTS_FILE = 'effects.log';
export const HANGS_FILE = 'hangs.log';

type Step = Record<string, unknown> & { step: string };

const idOf = ({ step, for_each }: Step): string => (for_each ? `${step}[{{ index }}]` : step);
const inOrder = (...steps: Step[]): Step[] =>
  steps.map((step, index) => ({ ...step, depends_on: steps.slice(0, index).map((earlier) => earlier.step) }));

function request(step: Step, query: Record<string, unknown> = {}): Step {
  const inputs = {
    url: '{{ config.sink }}',
    method: isUnsafe(step.step) ? 'POST' : 'GET',
    query: { run: '{{ run.id }}', step: idOf(step), ms: '{{ inputs.ms }}', ...query },
  };
  return { ...step, agent: 'http', inputs };
}

/** One short append is atomic, so the lines of commands that run at once stay whole. */
function command(step: Step, work = 'sleep {{ inputs.ms | divided_by: 1000.0 }}'): Step {
  const script = `
    receipt="shell-$$-$EPOCHREALTIME"
    echo "{{ run.id }} ${idOf(step)} $receipt $EPOCHREALTIME" >> ${EFFECTS_FILE}
    ${work}
    printf %s "$receipt"`;
  return { ...step, agent: 'shell', idempotent: !isUnsafe(step.step), inputs: { command: script } };
}

/** The first call never ends, so only the loss of its worker gets the run any further. */
const HANG = `
    if ! grep -qsF -- "{{ run.id }}" ${HANGS_FILE}; then
      sleep 3600 &
      echo "{{ run.id }} $PPID $$ $!" >> ${HANGS_FILE}
      wait
    fi`;

const EACH = { for_each: [0, 1, 2], max_parallel: 2 };
const inputs = { ms: { type: 'integer', default: 50 }, key: { type: 'string', default: '' } };

const scheduled = (name: string): object => ({
  schedule: { cron: '* * * * *', overlap: 'allow', catch_up: 'all' },
  workflow: [request({ step: 'unsafe-tick' }, { tag: `${name} {{ trigger.scheduled_at }}` })],
});

const DEFINITIONS: Record<string, object> = {
  requests: { workflow: inOrder(...['safe-a', 'unsafe-b', 'safe-c'].map((step) => request({ step }))) },
  commands: { workflow: inOrder(...['unsafe-a', 'safe-b', 'unsafe-c'].map((step) => command({ step }))) },
  flaky: {
    workflow: inOrder(request({ step: 'safe-a' }, { refuse: 1 }), request({ step: 'unsafe-b' }, { refuse: 1 })),
  },
  fan: { workflow: inOrder(request({ step: 'unsafe-each', ...EACH }), command({ step: 'safe-each', ...EACH })) },
  child: { workflow: [request({ step: 'unsafe-a' })] },
  parent: {
    workflow: inOrder(
      { step: 'children', agent: 'child', ...EACH, inputs: { ms: '{{ inputs.ms }}' } },
      request({ step: 'unsafe-after' }),
    ),
  },
  limited: {
    concurrency: { limit: 1, key: '{{ inputs.key }}' },
    workflow: [request({ step: 'safe-alone' }, { tag: '{{ inputs.key }}' })],
  },
  waits: {
    workflow: inOrder(
      request({ step: 'unsafe-before' }),
      { step: 'pause', agent: 'wait', inputs: { for: '2s' } },
      request({ step: 'unsafe-after' }),
    ),
  },
  gate: {
    workflow: inOrder({ step: 'ask', agent: 'approval', inputs: { title: 'Go on?' } }, command({ step: 'unsafe-a' })),
  },
  secret: { workflow: [request({ step: 'safe-a' }, { key: `{{ secrets.${SECRET.name} }}` })] },
  // The nap ends while the worker is frozen, so that it wakes with an unsafe step to start.
  hangs: {
    workflow: [
      command({ step: 'safe-hang' }, HANG),
      ...inOrder(command({ step: 'safe-nap' }, 'sleep 2'), command({ step: 'unsafe-after' })),
    ],
  },
  ...Object.fromEntries(SCHEDULED.map((name) => [name, scheduled(name)])),
};

export const ROUTINES = Object.entries(DEFINITIONS).map(([name, definition]) => ({
  name,
  definition: { inputs, ...definition },
}));
