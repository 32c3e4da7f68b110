import type { StepError } from '@/lib/run/failure';
import { TemplateError } from '@/lib/template/error';
import { TooLarge } from '@/server/platform/blobs';
import { codeOf, messageOf } from '@/server/platform/errors';
import { HttpError } from '@/server/platform/http/error';
import { WorkspaceError } from '../workspace/git';

/** `type` is an error type, as rules and articles know them. */
export class ArtifactError extends Error {
  constructor(
    readonly type: string,
    message: string,
  ) {
    super(message);
  }
}

const TYPES_BY_CODE: Record<string, string> = {
  ENOENT: 'filesystem.not_found',
  ENOTDIR: 'filesystem.not_directory',
  EEXIST: 'filesystem.already_exists',
  EACCES: 'filesystem.permission_denied',
  EPERM: 'filesystem.not_permitted',
  EROFS: 'filesystem.read_only',
  ENOSPC: 'resource.exhausted',
};

function typeOf(error: unknown): string {
  if (error instanceof ArtifactError || error instanceof WorkspaceError) return error.type;
  if (error instanceof HttpError) return error.reason === 'denied' ? 'security.network_denied' : 'network.error';
  if (error instanceof TemplateError) return 'contract.template';
  return error instanceof TooLarge ? 'resource.exhausted' : (TYPES_BY_CODE[codeOf(error) ?? ''] ?? 'unknown');
}

export function stepErrorOf(error: unknown): StepError {
  return { type: typeOf(error), message: messageOf(error) };
}

/** Names the artifact in whatever goes wrong with it. */
export async function about<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const subject = name.startsWith('inputs.') ? `Input "${name.slice('inputs.'.length)}"` : `Artifact "${name}"`;
    throw new ArtifactError(typeOf(error), `${subject}: ${messageOf(error)}`);
  }
}
