import type { CallContext } from '@/server/engine/agent';
import type { MediaSupport } from '../documents/document';
import { bashTool } from './bash';
import { editTool } from './edit';
import { globTool } from './glob';
import { grepTool } from './grep';
import { readTool } from './read';
import { skillTool } from './skill';
import type { Tool } from './tool';
import { webFetchTool } from './web-fetch';
import { writeTool } from './write';

/**
 * The built-in tools among `names`, always in one order, since a conversation is bound to its tool list.
 * Read gives images and PDF files as `media` only to a provider that `supports` them.
 */
export function builtInTools(
  names: string[],
  context: Pick<CallContext, 'models'>,
  supports: MediaSupport = { images: false, documents: false },
): Tool[] {
  const skills = context.models?.skills ?? [];
  const tools = [readTool(supports), writeTool, editTool, globTool, grepTool, bashTool, webFetchTool];
  return [...tools, ...(skills.length > 0 ? [skillTool(skills)] : [])].filter(({ name }) => names.includes(name));
}
