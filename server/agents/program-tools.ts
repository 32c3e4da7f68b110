// Built into dist/program-tools.js, which a Node program imports from ROUTINELY_TOOLS. It reads files in its own
// process that way, so their text, which may hold secrets, passes through no step's output.
export { checkValue } from '@/lib/routine/contract';
export { SECRET_FORMS } from '@/lib/routine/rules/written-secrets';
export { readYaml } from '@/lib/yaml/read-any';
