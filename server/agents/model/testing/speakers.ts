import { byTurn, textIn, toolUse } from './messages-server';

export const create = (subject, more = {}) => toolUse('TaskCreate', { subject, ...more });
export const update = (taskId, more) => toolUse('TaskUpdate', { taskId, ...more });
export const complete = (taskId, result) => update(taskId, { status: 'completed', result });
export const send = (to, message) => toolUse('SendMessage', { to, message });
export const delegate = (subagent_type, prompt) => toolUse('Agent', { description: 'A task', subagent_type, prompt });

/** A member's name, `lead`, or else the first word of the agent's role. */
export function speakerOf({ system }) {
  const text = textIn(system);
  return (
    /You are "(.+?)", a member/.exec(text)?.[1] ?? (text.includes('You lead a team') ? 'lead' : /\w+/.exec(text)[0])
  );
}

/** The text of a request's last message, without its tool results. */
export const lastTold = ({ messages }) => textIn(messages.at(-1).content);

/** A script from one for each speaker, which is a list as for `byTurn`, or a function. `*` is for all others. */
export const bySpeaker = (scripts) => (body) => {
  const script = scripts[speakerOf(body)] ?? scripts['*'];
  return (Array.isArray(script) ? byTurn(script) : script)(body);
};

/** A member that makes the calls of `work(id, body)` for each task, then completes it, then ends its turn. */
export const diligent = (work) => async (body) => {
  const [, id] = /now yours.*?Task (\d+)/s.exec(lastTold(body)) ?? [];
  return id ? [...(await work(id, body)), complete(id, `Result ${id}`)] : 'Done.';
};

/** Resolves for all its callers once `count` have come. */
export function meeting(count) {
  let [left, open] = [count, () => {}];
  const met = new Promise((resolve) => (open = resolve));
  return () => {
    if (--left === 0) open();
    return met;
  };
}
