// Monaco with the features that a routine needs and no others. Importing this loads all of it.
import 'monaco-editor/editor/browser/coreCommands';
import 'monaco-editor/editor/contrib/gotoSymbol/browser/goToCommands';
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codeAction/register';
import 'monaco-editor/features/codeEditor/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/comment/register';
import 'monaco-editor/features/contextmenu/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/folding/register';
import 'monaco-editor/features/gotoError/register';
import 'monaco-editor/features/gotoSymbol/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/inlayHints/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/toggleTabFocusMode/register';
import 'monaco-editor/features/wordOperations/register';
import { type editor, type IRange, languages, Range } from 'monaco-editor/editor';
import type { Range as Offsets } from '@/lib/finding';
import { highlightLine } from '@/lib/routine/assist/highlight';
import { type LineState, START } from '@/lib/routine/assist/tokens';

export const LANGUAGE = 'routine';

self.MonacoEnvironment = { getWorker: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }) };

class TokenizerState implements languages.IState {
  constructor(readonly line: LineState) {}

  clone(): TokenizerState {
    return this;
  }

  equals({ line }: TokenizerState): boolean {
    return JSON.stringify(line) === JSON.stringify(this.line);
  }
}

const pairsOf = (pairs: string[]) => pairs.map(([open = '', close = '']) => ({ open, close }));

// Monaco's own YAML takes an unquoted template for a map.
languages.register({ id: LANGUAGE });
languages.setTokensProvider(LANGUAGE, {
  getInitialState: () => new TokenizerState(START),
  tokenize(text, { line }: TokenizerState) {
    const { spans, state } = highlightLine(text, line);
    const tokens = spans.map(({ start, colour }) => ({ startIndex: start, scopes: colour }));
    return {
      tokens: [{ startIndex: 0, scopes: '' }, ...tokens].slice(spans[0]?.start === 0 ? 1 : 0),
      endState: new TokenizerState(state),
    };
  },
});
languages.setLanguageConfiguration(LANGUAGE, {
  comments: { lineComment: '#' },
  wordPattern: /[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_-]*/gu,
  brackets: pairsOf(['{}', '[]', '()']).map(({ open, close }) => [open, close]),
  colorizedBracketPairs: [],
  autoClosingPairs: pairsOf(['{}', '[]', '()', '""', "''"]),
  folding: { offSide: true },
  onEnterRules: [
    // After the first key of a list's item, the next key lines up with it.
    {
      beforeText: /^\s*- [\w-]+:(?: [|>][-+]?)?\s*$/,
      action: { indentAction: languages.IndentAction.None, appendText: '    ' },
    },
    { beforeText: /^\s*- [\w-]+: /, action: { indentAction: languages.IndentAction.None, appendText: '  ' } },
    { beforeText: /:(?: [|>][-+]?)?\s*$/, action: { indentAction: languages.IndentAction.Indent } },
  ],
});

export function rangeIn(model: editor.ITextModel, { start, end }: Offsets): IRange {
  return Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));
}
