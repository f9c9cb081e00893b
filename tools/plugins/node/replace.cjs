'use strict';

/**
 * Has `replacement` answer the calls of a method. It is given the arguments and the native call.
 * @param {object} owner
 * @param {string} name
 * @param {(values: any[], native: () => unknown) => unknown} replacement
 */
function replace(owner, name, replacement) {
  const methods = /** @type {Record<string, Function>} */ (owner);
  methods[name] = new Proxy(methods[name], {
    apply: (native, self, values) => replacement(values, () => Reflect.apply(native, self, values)),
  });
}

module.exports = { replace };
