// A form's fields shadow its DOM properties: with <input name="parentNode">, form.parentNode is that input. So the build
// renames the properties in shadowed.json throughout this bundle, and this file, which runs first, gives the DOM the new
// names. Only our own world sees them.
import shadowed from "./shadowed.json";

for (const name of shadowed) {
  const alias = `$$${name}`;
  if (alias in Object.prototype) break; // the script has run here before
  for (const { prototype } of [Node, Element, HTMLElement]) {
    const real = Object.getOwnPropertyDescriptor(prototype, name);
    if (real) Object.defineProperty(prototype, alias, real);
  }
  Object.defineProperty(Object.prototype, alias, {
    get() {
      return this[name];
    },
    set(value: unknown) {
      this[name] = value;
    },
  });
}
