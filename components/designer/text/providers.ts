import { editor, type IDisposable, languages, Range, Uri } from 'monaco-editor/editor';
import { agentPath } from '@/components/agents/agent-path';
import type { RoutineDocument } from '@/components/designer/document/state';
import { complete } from '@/lib/routine/assist/complete';
import type { Completion } from '@/lib/routine/assist/completion';
import { definition } from '@/lib/routine/assist/definition';
import { hover } from '@/lib/routine/assist/hover';
import { agentsOf, type Source } from '@/lib/routine/assist/place';
import { scheduleHint } from '@/lib/routine/assist/schedule-note';
import type { Binding } from './binding';
import { LANGUAGE, rangeIn } from './monaco';

const { CompletionItemKind: Kind, CompletionItemInsertTextRule, CompletionTriggerKind } = languages;

const KINDS: Record<Completion['kind'], languages.CompletionItemKind> = {
  key: Kind.Property,
  value: Kind.EnumMember,
  agent: Kind.Module,
  step: Kind.Reference,
  field: Kind.Field,
  filter: Kind.Function,
  keyword: Kind.Keyword,
};

const SUGGEST_AGAIN = { id: 'editor.action.triggerSuggest', title: 'Suggest' };
const AGENT_SCHEME = 'agent';

/** Descriptions are users' text, and must not become links or images. */
const escapeMarkdown = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');

/** Hands Monaco's questions to `lib/routine/assist`. */
export function registerProviders(document: RoutineDocument, binding: Binding): IDisposable[] {
  const { model } = binding;
  const source = (): Source => {
    const { context, good } = document.getState();
    return { text: model.getValue(), context, analysis: good?.analysis };
  };
  // Monaco follows a definition only into a model, so one stands in for the page of an agent.
  const agentPage = editor.createModel('', undefined, Uri.from({ scheme: AGENT_SCHEME, path: model.id }));
  const selector = { language: LANGUAGE, scheme: model.uri.scheme, pattern: model.uri.fsPath };

  return [
    agentPage,
    languages.registerCompletionItemProvider(selector, {
      triggerCharacters: ['.', ' ', '"', "'"],
      provideCompletionItems(_, position, { triggerKind, triggerCharacter }) {
        const before = model.getLineContent(position.lineNumber).slice(0, position.column - 1);
        // A list that opened after every space would take the next Enter for a choice.
        const isUninvited =
          triggerKind === CompletionTriggerKind.TriggerCharacter &&
          triggerCharacter !== '.' &&
          !/(?:\{\{|[^:\s] ?\||\bagent:) $|[=!]= ?\\?["']$/.test(before);
        const completions = isUninvited ? [] : complete(source(), model.getOffsetAt(position));
        return { suggestions: completions.map((completion, index) => suggestionOf(model, completion, index)) };
      },
    }),
    languages.registerHoverProvider(selector, {
      provideHover(_, position) {
        const found = hover(source(), model.getOffsetAt(position));
        if (!found) return undefined;
        const head = `**${escapeMarkdown(found.title)}**${found.detail ? ` · ${escapeMarkdown(found.detail)}` : ''}`;
        const value = [head, ...found.paragraphs.map(escapeMarkdown)].join('\n\n');
        return { range: rangeIn(model, found.range), contents: [{ value }] };
      },
    }),
    languages.registerInlayHintsProvider(selector, {
      provideInlayHints() {
        const hint = scheduleHint(model.getValue());
        const hints = hint
          ? [{ label: hint.label, position: model.getPositionAt(hint.offset), paddingLeft: true }]
          : [];
        return { hints, dispose() {} };
      },
    }),
    languages.registerDefinitionProvider(selector, {
      provideDefinition(_, position) {
        const found = definition(source(), model.getOffsetAt(position));
        if (!found) return undefined;
        const originSelectionRange = rangeIn(model, found.range);
        if ('target' in found) return [{ originSelectionRange, uri: model.uri, range: rangeIn(model, found.target) }];
        agentPage.setValue(found.agent);
        return [{ originSelectionRange, uri: agentPage.uri, range: agentPage.getFullModelRange() }];
      },
    }),
    editor.registerEditorOpener({
      openCodeEditor(_, { scheme }) {
        const agent = scheme === AGENT_SCHEME ? agentsOf(source()).get(agentPage.getValue()) : undefined;
        if (agent) window.open(agentPath(agent));
        return agent !== undefined;
      },
    }),
    languages.registerCodeActionProvider(selector, {
      provideCodeActions(_, asked, { markers }) {
        const versionId = model.getVersionId();
        const actions = document.getState().findings.flatMap(({ fix, range, message }): languages.CodeAction[] => {
          if (!fix || !Range.areIntersectingOrTouching(binding.rangeOf(range), asked)) return [];
          const edits = fix.edits.map((edit) => {
            return { resource: model.uri, versionId, textEdit: { range: binding.rangeOf(edit), text: edit.text } };
          });
          const diagnostics = markers.filter((marker) => marker.message === message);
          return [{ title: fix.title, kind: 'quickfix', isPreferred: true, diagnostics, edit: { edits } }];
        });
        return { actions, dispose() {} };
      },
    }),
  ];
}

function suggestionOf(model: editor.ITextModel, completion: Completion, index: number): languages.CompletionItem {
  const { label, kind, detail, description, text, range, leadsOn } = completion;
  return {
    label: { label, detail: detail && `  ${detail}`, description },
    kind: KINDS[kind],
    documentation: description,
    insertText: text,
    insertTextRules: CompletionItemInsertTextRule.KeepWhitespace,
    // A name in brackets replaces the dot before it, which must not count against it.
    filterText: text.startsWith('[') ? `.${label}` : label,
    sortText: String(index).padStart(5, '0'),
    range: rangeIn(model, range),
    command: leadsOn ? SUGGEST_AGAIN : undefined,
  };
}
