package org.loops.dsl.validator.report;

import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.AssemblyListing;

/**
 * Where the emulator has the code, the constants, the arrays and the stack, none of which a source
 * can name. Each has a region of its own.
 *
 * @param spacing from one constant or array to the next
 */
record AddressSpace(long code, long region, long spacing) {
  static AddressSpace of(Target target) {
    return target.pointerBits() > Integer.SIZE
        ? new AddressSpace(0x7ffe_0000_0000L, 1L << 36, 1L << 24)
        : new AddressSpace(0x7000_0000L, 1L << 28, 1L << 18);
  }

  long constants() {
    return code + region;
  }

  /** Where the array of that parameter lies. */
  long array(int parameter) {
    return code + 2 * region + parameter * spacing;
  }

  long stackTop() {
    return code + 4 * region;
  }

  long stackBytes() {
    return region;
  }

  boolean isReserved(long address) {
    return address >= code && address < stackTop() + spacing;
  }

  /** Whether the constants of a text have room. */
  boolean holds(AssemblyListing text) {
    return text.data().size() < region / spacing
        && text.data().values().stream().allMatch(each -> each.bytes().size() <= spacing);
  }
}
