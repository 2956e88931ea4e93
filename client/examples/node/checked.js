// The loader drops a field that it does not know, in silence, and refuses typed arrays. So a misspelt
// filter would hide nothing.

// Returns a function that copies a message of the named type, turns its typed arrays into plain
// ones, and throws if it has a field that the type lacks.
export function checker(definition) {
  return function checked(typeName, message) {
    const fields = definition[`trihit.v1.${typeName}`].type.field;
    const entries = Object.entries(message).map(([name, value]) => {
      const field = fields.find((each) => each.name === name);
      if (!field) {
        const names = fields.map((each) => each.name).join(", ");
        throw new TypeError(`${typeName} has no field "${name}"; it has ${names}`);
      }
      if (ArrayBuffer.isView(value)) return [name, Array.from(value)];
      if (field.type !== "TYPE_MESSAGE" || value == null) return [name, value];
      const inner = (part) => checked(field.typeName.split(".").pop(), part);
      return [name, Array.isArray(value) ? value.map(inner) : inner(value)];
    });
    return Object.fromEntries(entries);
  };
}
