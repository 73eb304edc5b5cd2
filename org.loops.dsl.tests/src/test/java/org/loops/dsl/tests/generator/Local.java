package org.loops.dsl.tests.generator;

import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;

/**
 * A variable that has a value, in all its bytes.
 *
 * @param limit if positive, the variable is a counter that stays below it
 */
record Local(String name, Type type, Storage storage, boolean mmx, boolean writable, int limit) {
  static Local of(String name, Type type, Storage storage) {
    return new Local(name, type, storage, false, true, 0);
  }

  Local readOnly() {
    return new Local(name, type, storage, mmx, false, limit);
  }

  Local below(int bound) {
    return new Local(name, type, storage, mmx, false, bound);
  }

  Local inMmx() {
    return new Local(name, type, storage, true, writable, limit);
  }

  boolean isArray() {
    return type instanceof Type.Array;
  }

  boolean isArrayInMemory() {
    return isArray() && storage != Storage.REG;
  }

  /** Whether it is a plain word of just that width. */
  boolean is(int bits) {
    return type.equals(Type.Word.of(bits));
  }

  boolean isInRegister() {
    return storage == Storage.REG && !mmx;
  }

  /** The width of a word or of a cell; 0 for an {@code int}. */
  int bits() {
    if (type instanceof Type.Array array) {
      return array.element().bits();
    }
    return type instanceof Type.Word word ? word.bits() : 0;
  }

  int length() {
    return type instanceof Type.Array array ? array.length() : 1;
  }

  int bytes() {
    return length() * bits() / Byte.SIZE;
  }

  /** How many general registers it takes. */
  int registers() {
    if (storage == Storage.REG_PTR) {
      return 1;
    }
    return isInRegister() && bits() <= Long.SIZE ? length() : 0;
  }

  /** What stands before its name in a declaration. */
  String kind() {
    return (mmx ? "#[mmx] " : "") + storage + " " + type;
  }

  @Override
  public String toString() {
    return name;
  }
}
