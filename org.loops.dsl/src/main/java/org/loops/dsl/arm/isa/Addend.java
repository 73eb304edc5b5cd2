package org.loops.dsl.arm.isa;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.machine.Operand;

/** A constant that one instruction can add or subtract. */
public record Addend(ArmOperation operation, int size) {
  private static final int TWELVE_BITS = 0xfff;

  /** At most four that add up to the amount, and none for 0. All go the same way. */
  public static List<Addend> partsOf(int amount) {
    List<Addend> up = partsOf(ArmOperation.ADD, amount);
    List<Addend> down = partsOf(ArmOperation.SUB, -amount);
    return up.size() < down.size() || (up.size() == down.size() && amount > 0) ? up : down;
  }

  public static List<Addend> partsOf(ArmOperation operation, int size) {
    List<Addend> parts = new ArrayList<>();
    int rest = size;
    while (rest != 0) {
      boolean fits = (rest & ~TWELVE_BITS) == 0 || ArmKind.isModifiedImmediate(rest);
      int part = fits ? rest : rest & 0xff000000 >>> Integer.numberOfLeadingZeros(rest);
      parts.add(new Addend(operation, part));
      rest -= part;
    }
    return parts;
  }

  public Operand operand() {
    return new Operand.Immediate(size);
  }

  /** With its sign. */
  public int amount() {
    return operation == ArmOperation.ADD ? size : -size;
  }
}
