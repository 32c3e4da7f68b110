import type { JsonObject } from '@/lib/json';
import type { JsonSchema } from '@/lib/routine/model';
import type { CallContext } from '@/server/engine/agent';
import type { SandboxPolicy } from '@/server/platform/sandbox/policy';

/** What a call would touch, for the rules to judge. A path is as the model wrote it: absolute, or from `workDir`. */
export type Access =
  | { kind: 'read' | 'write'; path: string }
  | { kind: 'command'; command: string }
  | { kind: 'fetch'; url: string }
  | { kind: 'agent'; name: string }
  | { kind: 'other' };

export interface PathGuard {
  /** `path` is absolute or starts from `workDir`, and need not exist. `real` has every link resolved. */
  check(kind: 'read' | 'write', path: string): Promise<{ ok: true; real: string } | { ok: false; reason: string }>;
  sandboxPolicy(): Promise<SandboxPolicy>;
}

export interface ToolScope {
  context: CallContext;
  paths: PathGuard;
  /** What the call's result will be stored under. */
  key?: string;
}

export type ToolResult = {
  text: string;
  isError?: boolean;
  /** Images and PDF files, for a provider that takes them. */
  media?: { mediaType: string; base64: string }[];
  /** Unified diffs, by the path from `workDir`. */
  diffs?: { path: string; patch: string }[];
  /** A hook's `tool_response`. */
  response?: JsonObject;
};

export interface Tool {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  /** Its schema is only shown to the model. One from elsewhere may use what cannot be checked here, such as lookahead. */
  checksOwnInput?: boolean;
  /** Such calls may run together, and again after a crash. */
  readOnly: boolean;
  /** It stores what it does, so it can run again after a crash. Secrets stay references in its input. */
  staysInRun?: boolean;
  /** `input` has passed `inputSchema`, here and in `run`. */
  access(input: JsonObject): Access;
  /** What the model can mend comes back as `isError`. It throws only when the call is aborted or parked. */
  run(input: JsonObject, scope: ToolScope): Promise<ToolResult>;
}
