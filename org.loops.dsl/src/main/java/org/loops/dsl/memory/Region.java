package org.loops.dsl.memory;

import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** A piece of memory that arrays can lie in: a stack array, a pointer parameter or a global. */
final class Region {
  private final Variable owner;
  private int required = 1;
  private int presumed = 1;
  private int preferred;

  Region(Variable owner) {
    this.owner = owner;
    this.preferred =
        owner.type() instanceof Type.Array array ? array.element().bytes() : sizeOf(owner);
  }

  /** The bytes of a variable's value, which for a pointer are those that it points to. */
  static int sizeOf(Variable variable) {
    return variable.type() instanceof Type.Array array
        ? array.bytes()
        : ((Type.Word) variable.type()).bytes();
  }

  Variable owner() {
    return owner;
  }

  int size() {
    return sizeOf(owner);
  }

  boolean isParameter() {
    return owner.storage().isPointer();
  }

  boolean isWritable() {
    return isParameter() ? !owner.isConstant() : owner.storage() != Storage.GLOBAL;
  }

  /** The alignment without which the program is wrong. */
  int required() {
    return required;
  }

  /** The alignment that accesses at run-time offsets need. The safety check proves the offsets. */
  int presumed() {
    return presumed;
  }

  /** The alignment that also keeps the widest access fast. */
  int alignment() {
    return Math.max(required, preferred);
  }

  void require(int bytes) {
    required = Math.max(required, bytes);
  }

  void presume(int bytes) {
    presumed = Math.max(presumed, bytes);
  }

  void prefer(int bytes) {
    preferred = Math.max(preferred, bytes);
  }

  @Override
  public String toString() {
    String kind =
        isParameter()
            ? "the parameter"
            : owner.storage() == Storage.GLOBAL ? "the global" : "the stack array";
    return kind + " `" + owner + "`";
  }
}
