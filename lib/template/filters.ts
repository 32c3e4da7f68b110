import { type Context, type FilterImplOptions, filters as standardFilters, toValue, toValueSync } from 'liquidjs';
import {
  describeTypes,
  isBeyondExact,
  isJsonObject,
  type Json,
  type JsonObject,
  type JsonType,
  ownValue,
  parseJson,
  textOf,
  typeOf,
} from '@/lib/json';
import { RenderContext } from './context';
import { TemplateError } from './error';

type Handler = (this: { context: Context }, value: unknown, ...args: unknown[]) => unknown;

const ARITHMETIC = 'abs at_least at_most ceil divided_by floor minus modulo plus round sum times to_integer'.split(' ');
const DATES = 'date date_to_xmlschema date_to_rfc822 date_to_string date_to_long_string'.split(' ');
const NUMERAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const WRITES_NULL = ['json', 'jsonify', 'inspect', 'to_json'];

const RESULT_TYPES: [JsonType, string[]][] = [
  ['number', [...ARITHMETIC, 'size', 'number_of_words']],
  ['boolean', ['has', 'has_exp', 'starts_with', 'ends_with']],
  ['array', 'split map where where_exp reject reject_exp group_by group_by_exp sort sort_natural uniq'.split(' ')],
  ['array', 'compact concat push pop shift unshift flatten keys values lines'.split(' ')],
  ['string', 'append prepend upcase downcase capitalize strip lstrip rstrip strip_newlines squish join'.split(' ')],
  ['string', 'replace replace_first replace_last remove remove_first remove_last truncate truncatewords'.split(' ')],
  ['string', [...WRITES_NULL, ...'date escape slugify url_encode url_decode base64_encode base64_decode'.split(' ')]],
];

/** The type that a filter gives, where that does not depend on what it is given. */
export const FILTER_TYPES: ReadonlyMap<string, JsonType> = new Map(
  RESULT_TYPES.flatMap(([type, names]) => names.map((name) => [name, type] as const)),
);

function standard(name: string): Handler {
  const filter = standardFilters[name] as FilterImplOptions;
  return (typeof filter === 'function' ? filter : filter.handler) as Handler;
}

const asText = (value: unknown): string => textOf(value as Json);
const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

/** Liquid would write `[object Object]`. */
function onText(name: string): Handler {
  return function (...args) {
    return standard(name).apply(this, args.map(asText) as [string]);
  };
}

function fieldsOf(name: string, value: unknown): object {
  if (isJsonObject(value)) return value;
  throw new TemplateError(`The filter "${name}" needs an object.`);
}

/** Liquid would read "12abc" as 12, and "abc" as 0. */
function numberFrom(name: string, value: unknown): number {
  if (typeof value === 'number') return value;
  if (typeof value === 'string' && NUMERAL.test(value.trim())) return Number(value);
  const given = typeof value === 'string' ? 'text that is not one' : describeTypes([typeOf(value as Json)]);
  throw new TemplateError(`The filter "${name}" needs a number, but was given ${given}.`);
}

function onNumbers(name: string): Handler {
  return function (value, ...args) {
    // A further argument is a switch, as that of `divided_by` for whole numbers.
    const operands = args.slice(0, 1).map((argument) => toValue(argument));
    if (operands.includes(null)) return null;
    const numbers = operands.map((operand) => numberFrom(name, operand));
    return standard(name).call(this, numberFrom(name, value), ...numbers, ...args.slice(1));
  };
}

function onDates(name: string): Handler {
  return function (value, ...args) {
    const now = this.context instanceof RenderContext ? this.context.scope.now : undefined;
    return standard(name).call(this, now && (value === 'now' || value === 'today') ? new Date(now()) : value, ...args);
  };
}

const ADDED: Record<string, Handler> = {
  ...Object.fromEntries(DATES.map((name) => [name, onDates(name)])),
  ...Object.fromEntries(ARITHMETIC.map((name) => [name, onNumbers(name)])),
  sum(value, field) {
    const terms = asList(field ? toValueSync(standard('map').call(this, value, field)) : value);
    const numbers = terms.map((term) => numberFrom('sum', toValue(term) ?? 0));
    refuseInexact('sum', numbers);
    return numbers.reduce((total, number) => total + number, 0);
  },
  // Liquid would replace false too, so that a switch with a default could never be turned off.
  default(value, ...args) {
    return value === false ? value : standard('default').call(this, value, ...args);
  },
  append: onText('append'),
  prepend: onText('prepend'),
  join(value, separator) {
    const texts = asList(value).map((element) => (element === null ? '' : asText(element)));
    return standard('join').call(this, texts, separator);
  },
  to_json: standard('json'),
  from_json(value) {
    try {
      return parseJson(asText(value));
    } catch {
      // The parser's message quotes a piece of the text.
      throw new TemplateError('The filter "from_json" was given text that is not JSON.');
    }
  },
  flatten(value) {
    const flat: unknown[] = [];
    const add = (element: unknown): void => {
      this.context.memoryLimit.use(1);
      if (Array.isArray(element)) element.forEach(add);
      else flat.push(element);
    };
    add(value);
    return flat;
  },
  keys: (value) => Object.keys(fieldsOf('keys', value)),
  values: (value) => Object.values(fieldsOf('values', value)),
  pick(value, ...names) {
    const keys = names.flatMap((name) => toValue(name)).map(asText);
    const narrow = (element: unknown) => {
      this.context.memoryLimit.use(keys.length);
      const fields = fieldsOf('pick', element) as JsonObject;
      return Object.fromEntries(keys.map((key) => [key, ownValue(fields, key) ?? null]));
    };
    return Array.isArray(value) ? value.map(narrow) : narrow(value);
  },
  lines: (value) =>
    value === ''
      ? []
      : asText(value)
          .replace(/\r?\n$/, '')
          .split(/\r?\n/),
  starts_with: (value, start) => asText(value).startsWith(asText(start)),
  ends_with: (value, end) => asText(value).endsWith(asText(end)),
};

function refuseInexact(name: string, values: unknown[]): void {
  for (const number of values.flat().map(Number)) {
    if (!isBeyondExact(number)) continue;
    throw new TemplateError(
      `The filter "${name}" met a number beyond 2^53 or a division by zero, and cannot be exact.`,
    );
  }
}

function apply(name: string, handler: Handler, self: { context: Context }, given: unknown[]): unknown {
  const [value, ...args] = given.map((argument) => toValue(argument));
  if (name !== 'default') {
    if (value === undefined || args.includes(undefined)) return undefined;
    if (value === null && !WRITES_NULL.includes(name)) return null;
  }
  const result: unknown = toValue(toValueSync(handler.call(self, value, ...given.slice(1))));
  if (ARITHMETIC.includes(name)) {
    refuseInexact(name, [value, ...args, result]);
    if (Number.isNaN(result)) throw new TemplateError(`The filter "${name}" did not give a number.`);
  }
  const settled = Array.isArray(result) ? result.map((element) => toValue(element) ?? null) : result;
  if (self.context instanceof RenderContext) self.context.scope.onFilter?.([value, ...args], settled);
  return settled;
}

function guarded(name: string, handler: Handler): Handler {
  return function (...given) {
    return apply(name, handler, this, given);
  };
}

export const FILTERS: ReadonlyMap<string, Handler> = new Map(
  [...Object.keys(standardFilters), ...Object.keys(ADDED)].map((name) => [
    name,
    guarded(name, ADDED[name] ?? standard(name)),
  ]),
);
