/** A person as commands and REST routes print them. */
export function personReport<Person extends { displayName: string }>({ displayName, ...rest }: Person) {
  return { ...rest, display_name: displayName };
}
