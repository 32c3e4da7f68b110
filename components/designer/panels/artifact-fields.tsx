import type { ReactNode } from 'react';
import { ARTIFACT_KEYS, type ArtifactType } from '@/lib/artifacts/artifact';
import type { JsonObject } from '@/lib/json';
import { freeId } from '@/lib/routine/edit/ids';
import { UNKNOWN } from '@/lib/routine/shape';
import { ListRow, name as nameControl, prose, text } from './controls';
import { Choice } from './form/choice';
import { useEdit, useForm } from './form/context';
import type { ControlProps, Field, FieldTable } from './form/field-table';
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
  value: {
    label: 'Value',
    control: (props) => <ValueField {...props} heading={<KeyTitle {...props} />} shape={UNKNOWN} reading={READING} />,
  },
  requires: { label: 'Requires', control: ArtifactNames },
};

/** One that has no name yet, or shares it, has no references of its own to take along. */
function Name(props: ControlProps): ReactNode {
  const declared = useForm().analysis.graph.artifacts.get(writtenAt(props.spot));
  const isReferred = declared !== undefined && declared.draft.name?.range.start === props.spot.node?.range.start;
  return isReferred ? <ReferredName {...props} /> : <PlainName {...props} />;
}

function Type(props: ControlProps): ReactNode {
  const edit = useEdit();
  return (
    <Row {...props} isInline>
      <Choice value={writtenAt(props.spot)} options={TYPES} onChange={(type) => edit(setting(props.spot, type))} />
    </Row>
  );
}

export function ArtifactNames(props: ControlProps): ReactNode {
  const choices = [...useForm().analysis.graph.artifacts.keys()];
  const hint = choices.length === 0 ? "Declare them in the routine's panel first." : undefined;
  return <ListRow {...props} element={{ ...TEXT, choices }} hint={hint} />;
}

export function Artifacts(props: ControlProps): ReactNode {
  const { spot } = props;
  const declared = useForm().analysis.graph.artifacts;
  const artifacts = itemsOf(spot);
  const rows = useRows(artifacts);

  function add(type: ArtifactType): void {
    const name = freeId({ file: 'report', memory: 'state', 's3-object': 'object' }[type], [...declared.keys()]);
    const place: JsonObject =
      type === 'file' ? { path: `out/${name}.md` } : type === 'memory' ? {} : { bucket: 'my-bucket', key: name };
    const artifact = { name, type, ...place };
    rows.add(artifacts.length > 0 ? appending(spot, artifact) : setting(spot, [artifact]));
  }

  return (
    <Row {...props} spot={aroundItems(spot)} heading={null} hasRows>
      <div className="space-y-3">
        {rows.shown.map(([artifact], index) => {
          const name = writtenAt(spotIn(artifact, 'name')) || `Artifact ${index + 1}`;
          const producer = declared.get(name)?.producer?.draft.id?.text;
          const table = { spot: artifact, keys: ARTIFACT_KEYS, table: ARTIFACT_FIELDS };
          const heading = (
            <span className="flex-1 truncate py-0.75 text-xs">
              <span className="font-medium font-mono">{name}</span>
              <span className="text-faint"> {producer ? `from ${producer}` : 'with no producer'}</span>
            </span>
          );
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
