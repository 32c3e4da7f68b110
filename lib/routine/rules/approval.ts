import type { Report } from '@/lib/report';
import { APPROVERS_NEEDED, approversIn, EXPIRY_NEEDS, expirySeconds } from '@/lib/review/approval';
import type { StepDraft } from '@/lib/routine/draft';
import { readSchema } from '@/lib/routine/read/schema';
import { takesSingleValue } from '@/lib/routine/step-inputs';
import { hasTemplate } from '@/lib/template/syntax';
import { isNull, type YamlNode } from '@/lib/yaml/tree';
import type { StepRule } from './rule';

const isLiteral = (node: YamlNode | undefined): node is YamlNode =>
  node !== undefined && !isNull(node) && !holdsTemplate(node);

function holdsTemplate(node: YamlNode): boolean {
  if (node.kind === 'scalar') return hasTemplate(node.text);
  return node.kind === 'list'
    ? node.items.some(holdsTemplate)
    : [...node.entries.values()].some(({ value }) => holdsTemplate(value));
}

/** Only a person opens an approval, so a key that would get round one is refused. */
export const checkApproval: StepRule = (step, { report }) => {
  const { agent, inputs, map, continueOnError, heal } = step;
  if (agent?.kind !== 'built-in' || agent.name !== 'approval') return;
  const keyOf = (name: string) => map.entries.get(name)?.key.range ?? map.range;
  if (continueOnError) {
    const message =
      'With "continue_on_error", a rejected approval would let its dependants run. To act on a rejection, give that step "always: true" and an "if" on this step\'s status.';
    report.error('invalid-value', keyOf('continue_on_error'), message);
  }
  if (heal) report.error('invalid-value', keyOf('heal'), 'An approval is never healed. Remove "heal".');
  const timeout = map.entries.get('timeout') ?? inputs?.entries.get('timeout_seconds');
  if (timeout) {
    const message = 'Waiting for a person counts toward no time-out. To limit the wait, give the input "expires".';
    report.warning('invalid-value', timeout.key.range, message);
  }
  checkVoting(step, report);

  const [expires, form] = ['expires', 'form'].map((name) => inputs?.entries.get(name)?.value);
  if (isLiteral(expires) && expires.kind === 'scalar' && expirySeconds(expires.text) === undefined) {
    report.error('invalid-value', expires.range, EXPIRY_NEEDS);
  }
  if (isLiteral(form) && form.kind === 'map' && takesSingleValue(readSchema(report, form))) {
    report.error('invalid-schema', form.range, 'A form needs "type: object", with its fields under "properties".');
  }
};

function checkVoting({ inputs, secretFields }: StepDraft, report: Report): void {
  const [approvers, quorum] = ['approvers', 'quorum'].map((name) => inputs?.entries.get(name));
  const written = approvers && !holdsTemplate(approvers.value) ? namesIn(approvers.value) : undefined;
  if (approvers && written?.length === 0) report.error('invalid-value', approvers.key.range, APPROVERS_NEEDED);
  if (!quorum) return;

  const count = isLiteral(quorum.value) && quorum.value.kind === 'scalar' ? Number(quorum.value.text) : undefined;
  // A name may be a group of any size, but an address or a token is one voter.
  if (count && written?.length && count > written.length && written.every((name) => /@|^token:/.test(name))) {
    const message = `A quorum of ${count} can never be reached, since "approvers" names only ${written.length}.`;
    report.error('invalid-value', quorum.value.range, message);
  }
  const [secret] = secretFields;
  if (secret && count !== 1) {
    const message =
      'With a "quorum", each approver is shown what the others entered, so none of it can be secret. Ask for the secret in an approval of its own.';
    report.error('invalid-value', secret.range, message);
  }
}

function namesIn(node: YamlNode): string[] | undefined {
  const items = (node.kind === 'list' ? node.items : [node]).filter((item) => !isNull(item));
  const texts = items.flatMap((item) => (item.kind === 'scalar' ? item.text : []));
  return texts.length === items.length ? approversIn(texts) : undefined;
}
