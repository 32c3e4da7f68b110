import { type ArtifactDefinition, PREVIOUS, type StoredArtifact } from '@/lib/artifacts/artifact';
import { copyPath } from '@/lib/artifacts/copies';
import type { Json } from '@/lib/json';
import { digestOf } from '@/server/platform/blobs';
import { addressOf, mimeTypeOf } from '../artifacts/address';
import { ArtifactError } from '../artifacts/error';
import type { ArtifactMoves } from '../artifacts/moves';
import { contentOf } from '../artifacts/produce';
import { publish } from '../artifacts/scope';
import { readSource } from '../artifacts/sources';
import type { ArtifactStore } from '../artifacts/store';
import { storeValue } from '../artifacts/storing';
import type { RunContext } from '../run-context';
import type { Answer, ArtifactQuestion } from './stand-in';

type Ask = (run: RunContext, question: Pick<ArtifactQuestion, 'use' | 'name' | 'inputs'>) => Answer;

/** It claims to have everything, so nothing is written. */
export const NO_STORE: ArtifactStore = {
  blobs: { put: digestOf, sizeOf: async () => 0, read: async function* () {} },
  newest: async () => undefined,
};

/** Artifacts that have an address, a size and a hash, and are in no folder or bucket. */
export function rehearsedArtifacts(ask: Ask): ArtifactMoves {
  function contentFrom(run: RunContext, use: ArtifactQuestion['use'], name: string, address: object): Json | undefined {
    const answer = ask(run, { use, name, inputs: JSON.parse(JSON.stringify(address)) });
    if (typeof answer === 'string') return undefined;
    if (answer.failure) throw new ArtifactError(answer.failure.type ?? 'unknown', answer.failure.message);
    return answer.output;
  }

  async function moved(run: RunContext, use: 'read' | 'write', definition: ArtifactDefinition, otherwise: () => Json) {
    const address = addressOf(run, definition);
    const given = contentFrom(run, use, definition.name, { type: definition.type, ...address });
    // Only content that is known can be held against a checksum.
    const checked = given === undefined ? { ...definition, templates: {} } : definition;
    return described(run, checked, address, given === undefined ? otherwise() : given);
  }

  return {
    async pinEarlier(run, pins) {
      for (const name of pins) {
        const value = contentFrom(run, 'earlier', name, {});
        if (value === undefined) continue;
        const own = run.snapshot.routine.artifacts?.definitions.find((each) => each.name + PREVIOUS === name);
        const artifact = await described(run, bare(name, own?.type ?? 'file'), { key: name }, value);
        // Another routine's may be a file or memory, so it serves as either.
        run.recorder.record({ type: 'artifact.stored', artifact: { ...artifact, value, fromRun: 'earlier' } });
      }
    },
    expectArtifact: async ({ run, definition }) => publish(run, definition, addressOf(run, definition)),
    noteWritten: async () => {},
    async produceArtifact({ run, definition }, { output }) {
      const artifact = await moved(run, 'write', definition, () => contentOf(run, definition, output));
      return { artifact: { ...artifact, step: definition.producer }, wasWritten: false };
    },
    readSource: (reading, definition) =>
      definition.type === 'memory' ? readSource(reading, definition) : moved(reading.run, 'read', definition, () => ''),
    async bringInput({ run }, { name, path }) {
      if (run.state.artifacts?.stored.has(name)) return;
      const value = contentFrom(run, 'read', name, { type: 'file', path }) ?? '';
      const artifact = await described(run, bare(name, 'file'), { path, mimeType: mimeTypeOf(path) }, value);
      run.recorder.record({ type: 'artifact.stored', artifact });
    },
    restore: async () => false,
  };
}

function bare(name: string, type: ArtifactDefinition['type']): ArtifactDefinition {
  return { name, type, templates: {}, fromData: [] };
}

async function described(
  run: RunContext,
  definition: ArtifactDefinition,
  { path, key = '', url, mimeType }: ReturnType<typeof addressOf>,
  value: Json,
): Promise<StoredArtifact> {
  const { name, type } = definition;
  const { content } = await storeValue(run, definition, value);
  const held = type === 'memory' ? { value } : { path: path ?? copyPath(content.sha256, key), url };
  return { name, type, ...held, ...content, mimeType: mimeType ?? content.mimeType };
}
