import type { ServerResponse } from 'node:http';

type Block =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown }
  | { type: 'redacted_thinking'; data: string };

interface Streamed {
  model: string;
  content: Block[];
  usage: Record<string, number>;
  stopReason?: string;
  stopDetails?: object | null;
  breakOff?: string;
}

/** Sends a reply as the events of the Messages API, with its text in small pieces. */
export function sendStream(response: ServerResponse, reply: Streamed): void {
  const { content, model, stopReason, stopDetails = null, usage, breakOff } = reply;
  const send = (type: string, data = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const message = { id: 'msg_1', type: 'message', role: 'assistant', model, content: [], stop_reason: null };
  send('message_start', { message: { ...message, usage: { ...usage, output_tokens: 1 } } });
  send('ping');
  for (const [index, block] of content.entries()) {
    const [start, deltas] = inPieces(block);
    send('content_block_start', { index, content_block: start });
    for (const delta of deltas) send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  }

  if (breakOff === 'hang') return;
  if (breakOff === 'drop') return void response.write('\n', () => response.socket?.end());
  if (!breakOff) {
    const stop_reason = stopReason ?? (content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn');
    send('message_delta', { delta: { stop_reason, stop_sequence: null, stop_details: stopDetails }, usage });
    send('message_stop');
  } else if (breakOff !== 'end') send('error', { error: { type: breakOff, message: 'Scripted error' } });
  response.end();
}

function inPieces(block: Block): [start: Block, deltas: object[]] {
  const deltas = (type: string, field: string, whole: string) =>
    (whole.match(/.{1,7}/gsu) ?? []).map((piece) => ({ type, [field]: piece }));
  switch (block.type) {
    case 'text':
      return [{ ...block, text: '' }, deltas('text_delta', 'text', block.text)];
    case 'thinking':
      return [
        { ...block, thinking: '', signature: '' },
        [
          ...deltas('thinking_delta', 'thinking', block.thinking),
          { type: 'signature_delta', signature: block.signature },
        ],
      ];
    case 'tool_use': {
      const json = typeof block.input === 'string' ? block.input : JSON.stringify(block.input);
      return [{ ...block, input: {} }, deltas('input_json_delta', 'partial_json', json)];
    }
    default:
      return [block, []];
  }
}
