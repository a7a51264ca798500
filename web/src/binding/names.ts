/** `step_height` in C is `stepHeight` here. */
export function camelCase(cName: string): string {
  return cName.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}
