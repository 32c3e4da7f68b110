import { isJSONRPCRequest, ProtocolErrorCode, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

type Send = StreamableHTTPClientTransport['send'];

const UNANSWERED = { code: ProtocolErrorCode.InternalError, message: 'It closed the connection before it answered' };

/** By itself the SDK goes on waiting for an answer whose stream has ended, until its time is up. */
export class HttpTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<Send>): ReturnType<Send> {
    if (!isJSONRPCRequest(message) || !message.method.startsWith('tools/')) return super.send(message, options);
    // After a real answer, the client ignores this one.
    const onRequestStreamEnd = () => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error: UNANSWERED });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}
