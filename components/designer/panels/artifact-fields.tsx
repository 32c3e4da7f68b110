import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useDocument } from '@/components/designer/document/context';
import { ARTIFACT_KEYS, type ArtifactType } from '@/lib/artifacts/artifact';
import type { JsonObject } from '@/lib/json';
import { freeId } from '@/lib/routine/edit/ids';
import type { Intent } from '@/lib/routine/edit/intent';
import type { StepNode } from '@/lib/routine/graph';
import { UNKNOWN } from '@/lib/routine/shape';
import { name as nameControl, prose, text } from './controls';
import { Chips } from './form/chips';
import { Choice } from './form/choice';
import { useEdit, useForm } from './form/context';
import type { ControlProps, Field, FieldTable } from './form/field-table';
import type { Option } from './form/picker';
import { AddButton, Nested, RemoveButton, Row } from './form/row';
import { appending, aroundItems, itemsOf, removing, type Spot, setting, spotIn, writtenAt } from './form/spot';
import { TableFields, UnknownKeys } from './form/table-fields';
import { ScalarBox, TEXT } from './values/scalar-box';
import { useRows } from './values/use-rows';
import { KeyTitle, ValueField } from './values/value-field';

const TITLES: Record<ArtifactType, string> = { file: 'File', memory: 'Memory', 's3-object': 'S3 object' };
const TYPES = Object.entries(TITLES) as [ArtifactType, string][];
const READING = { syntax: 'template', place: 'plain' } as const;

const typeOf = (artifact: Spot): string => writtenAt(spotIn(artifact, 'type'));

function templated(label: string, placeholder: string, when?: Field['when']): Field {
  const control = (props: ControlProps): ReactNode => (
    <Row {...props} isInline>
      <ScalarBox spot={props.spot} shape={TEXT} reading={READING} placeholder={placeholder} />
    </Row>
  );
  return { label, control, when };
}

const ofS3 = (label: string, placeholder: string): Field =>
  templated(label, placeholder, (map) => typeOf(map) === 's3-object');

const [ReferredName, PlainName] = [nameControl('rename-artifact'), text()];

const ARTIFACT_FIELDS: FieldTable<typeof ARTIFACT_KEYS> = {
  name: { label: 'Artifact name', control: Name },
  type: { label: 'Type', control: Type },
  description: { label: 'Note', control: prose('A note for readers'), when: () => false },
  path: templated('Path', 'out/report.md', (map) => typeOf(map) !== 'memory'),
  bucket: ofS3('Bucket', 'Its name'),
  key: ofS3('Key', 'v1/app.tar.gz'),
  endpoint: ofS3('Endpoint', 'AWS'),
  region: ofS3('Region', 'us-east-1'),
  access_key_id: ofS3('Key id', 'From secrets'),
  secret_access_key: ofS3('Secret key', 'From secrets'),
  session_token: templated('Session token', 'None', (map) => spotIn(map, 'access_key_id').node !== undefined),
  mime_type: templated('Media type', 'By its name'),
  checksum: templated('Checksum', 'sha256:…', (map) => typeOf(map) !== 'memory'),
  value: { label: 'Value', control: Value },
  requires: { label: 'Requires', control: Requirements },
};

/** One that has no name yet, or shares it, has no references of its own to take along. */
function Name(props: ControlProps): ReactNode {
  const declared = useForm().analysis.graph.artifacts.get(writtenAt(props.spot));
  const isReferred = declared !== undefined && declared.draft.name?.range.start === props.spot.node?.range.start;
  return isReferred ? <ReferredName {...props} /> : <PlainName {...props} />;
}

function Value(props: ControlProps): ReactNode {
  const description =
    props.spot.parent && typeOf(props.spot.parent) === 'memory'
      ? 'What it starts with, or what to store, such as {{ output.page }}'
      : 'What to store, such as {{ output.text }}. By default the file that the step writes, or else its whole output';
  return (
    <ValueField {...props} heading={<KeyTitle {...props} />} shape={{ ...UNKNOWN, description }} reading={READING} />
  );
}

function Type(props: ControlProps): ReactNode {
  const edit = useEdit();
  return (
    <Row {...props} isInline>
      <Choice value={writtenAt(props.spot)} options={TYPES} onChange={(type) => edit(setting(props.spot, type))} />
    </Row>
  );
}

function Names({
  names,
  adding,
  more = [],
  ...props
}: ControlProps & { names: string[]; adding: string; more?: Option[] }): ReactNode {
  const edit = useEdit();
  const { spot } = props;
  const listed = itemsOf(spot).map(writtenAt);
  const options = () => [
    ...names
      .filter((name) => !listed.includes(name))
      .map((name) => ({ name, pick: () => edit(setting(spot, [...listed, name])) })),
    ...more,
  ];
  return (
    <Row {...props} isInline>
      <Chips spot={spot} label={adding} removal="Remove" options={options} empty="There is nothing else to choose." />
    </Row>
  );
}

function newArtifact(type: ArtifactType, taken: string[]): JsonObject & { name: string } {
  const name = freeId({ file: 'report', memory: 'state', 's3-object': 'object' }[type], taken);
  const place: JsonObject =
    type === 'file' ? { path: `out/${name}.md` } : type === 'memory' ? {} : { bucket: 'my-bucket', key: name };
  return { name, type, ...place };
}

/** A step's `outputs`. */
export function ProducedArtifacts(props: ControlProps): ReactNode {
  const document = useDocument();
  const { analysis, step } = useForm();
  const { artifacts } = analysis.graph;
  const names = [...artifacts].flatMap(([name, { producer }]) => (producer ? [] : name));

  function addFile(): void {
    const { selection } = document.getState();
    const artifact = newArtifact('file', [...artifacts.keys()]);
    const options = { undoGroup: `${step?.id?.text} produces the new ${artifact.name}` };
    const declared = spotIn({ owner: 'routine', path: [], node: analysis.draft.map }, 'artifacts');
    const declaring = itemsOf(declared).length > 0 ? appending(declared, artifact) : setting(declared, [artifact]);
    const listing = setting(props.spot, [...itemsOf(props.spot).map(writtenAt), artifact.name]);
    const refusal = document.apply(declaring, options) ?? document.apply(listing, options);
    if (refusal) toast.error(refusal);
    document.select(selection);
  }

  const more = [{ name: 'New file', description: "Its path and value are in the routine's panel.", pick: addFile }];
  return <Names {...props} names={names} adding="Produce an artifact" more={more} />;
}

function Requirements(props: ControlProps): ReactNode {
  const { artifacts, byId } = useForm().analysis.graph;
  const own = props.spot.parent && writtenAt(spotIn(props.spot.parent, 'name'));
  const producer = artifacts.get(own ?? '')?.producer?.draft.id?.text;
  const names = [...new Set([...artifacts.keys(), ...byId.keys()])].filter((name) => name !== own && name !== producer);
  return <Names {...props} names={names} adding="Require an artifact or a step" />;
}

function producing({ draft }: StepNode, name: string, does: boolean): Intent {
  const spot = { owner: { step: draft.id?.text ?? '' }, path: ['outputs'] };
  const names = draft.outputs.map(({ text }) => text).filter((other) => other !== name);
  if (does) names.push(name);
  return names.length > 0 ? setting(spot, names) : removing(spot);
}

/** It is written at the step, but this is where an author looks for it. */
function Producer({ artifact, name }: { artifact: Spot; name: string }): ReactNode {
  const document = useDocument();
  const { artifacts, byId } = useForm().analysis.graph;
  const declared = artifacts.get(name);
  if (!declared) return null;
  const { producer } = declared;

  function choose(id: string): void {
    const { selection } = document.getState();
    const chosen = byId.get(id);
    const options = { undoGroup: `${id} produces ${name}` };
    const refusal =
      (chosen && document.apply(producing(chosen, name, true), options)) ??
      (producer && document.apply(producing(producer, name, false), options));
    if (refusal) toast.error(refusal);
    document.select(selection);
  }

  const steps = [...byId.keys()].map((id): [string, string] => [id, id]);
  return (
    <Row spot={spotIn(artifact, 'producer')} label="Produced by" isInline>
      <Choice value={producer?.draft.id?.text ?? ''} options={[['', 'No step'], ...steps]} onChange={choose} />
    </Row>
  );
}

export function Artifacts(props: ControlProps): ReactNode {
  const { spot } = props;
  const declared = useForm().analysis.graph.artifacts;
  const artifacts = itemsOf(spot);
  const rows = useRows(artifacts);

  function add(type: ArtifactType): void {
    const artifact = newArtifact(type, [...declared.keys()]);
    rows.add(artifacts.length > 0 ? appending(spot, artifact) : setting(spot, [artifact]));
  }

  return (
    <Row {...props} spot={aroundItems(spot)} heading={null} hasRows>
      <div className="space-y-3">
        {rows.shown.map(([artifact], index) => {
          const name = writtenAt(spotIn(artifact, 'name')) || `Artifact ${index + 1}`;
          const table = { spot: artifact, keys: ARTIFACT_KEYS, table: ARTIFACT_FIELDS };
          const heading = <span className="flex-1 truncate py-0.75 font-medium font-mono text-xs">{name}</span>;
          const remove = () => rows.remove(removing(artifacts.length > 1 ? artifact : spot));
          return (
            <fieldset key={index} aria-label={`Artifact ${index + 1}`} className="min-w-0">
              <Row
                spot={artifact}
                label={name}
                heading={heading}
                hasRows
                actions={<RemoveButton label={name} onClick={remove} />}
              >
                <Nested>
                  <Producer artifact={artifact} name={name} />
                  <TableFields {...table} />
                  <UnknownKeys {...table} />
                </Nested>
              </Row>
            </fieldset>
          );
        })}
        {rows.more}
        <div className="flex flex-wrap gap-x-3">
          {TYPES.map(([type, title]) => (
            <AddButton key={type} label={`Add an artifact: ${title}`} text={title} onClick={() => add(type)} />
          ))}
        </div>
      </div>
    </Row>
  );
}
