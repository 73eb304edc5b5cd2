package org.loops.dsl.checks.safety;

import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.checks.safety.domain.AbstractArray;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Modular;
import org.loops.dsl.checks.safety.domain.Placement;
import org.loops.dsl.checks.safety.domain.Unknown;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.safety.ArgumentAlignments.Argument;

/**
 * Finds the argument that an address is derived from, and checks the alignment of the access. The
 * range and the alignment that this needs of the argument go into the verdict.
 */
record AddressChecks(Exploration exploration, AbstractState path) implements OnPath {
  /** How many nested choices between two pointers are followed. Each doubles the work. */
  private static final int MOST_CHOICES = 4;

  private record Access(int bytes, int alignment, Span span) {}

  void touch(Place.Memory word) {
    LinearForm address = expressions().form(word.address());
    int bytes = word.type().bytes();
    boolean needsAlignment = word.aligned() && !isMultiple(address, bytes);
    touch(word.address(), address, new Access(bytes, needsAlignment ? bytes : 1, word.span()));
  }

  /** An access that needs no alignment, at an offset from an address. */
  void touch(Expr start, LinearForm offset, int bytes, Span span) {
    LinearForm address = expressions().formAt(exploration.pointer, start).plus(offset);
    touch(start, address, new Access(bytes, 1, span));
  }

  private void touch(Expr written, LinearForm address, Access access) {
    LinearForm head =
        Pointers.headOf(written).flatMap(path::get).orElse(address) instanceof LinearForm form
            ? form
            : address;
    trace(access, address, head, MOST_CHOICES);
  }

  /** After {@code p = c ? a : b}, an access through p counts for both a and b. */
  private void trace(Access access, LinearForm address, LinearForm head, int choices) {
    Optional<Unknown> chosen =
        head.unknowns().stream().filter(each -> !each.alternatives().isEmpty()).findFirst();
    if (chosen.isEmpty() || choices == 0) {
      place(access, Modular.cut(address, exploration.pointer.bits()), head);
      return;
    }
    for (LinearForm alternative : chosen.get().alternatives()) {
      Map<Unknown, LinearForm> value = Map.of(chosen.get(), alternative);
      trace(access, address.substitute(value), head.substitute(value), choices - 1);
    }
  }

  private void place(Access access, LinearForm address, LinearForm head) {
    Optional<Unknown> base = exploration.pointers().baseOf(address, head, facts());
    if (base.isEmpty()) {
      String message = "this address may not be valid: no pointer argument was found to lead to it";
      exploration.alarm(Code.MAY_BE_UNMAPPED, access.span(), () -> message);
      return;
    }
    LinearForm offset =
        Modular.natural(address.minus(LinearForm.of(base.get())), exploration.pointer);
    exploration.findings().accesses.add(base.get(), offset, access.bytes(), facts());
    exploration.findings().align(base.get().argument(), access.alignment());
    if (access.alignment() > 1 && !isMultiple(offset, access.alignment())) {
      misaligned(access.span(), "its offset", access.alignment());
    }
  }

  void requireAligned(Place.Element cell, AbstractArray array, LinearForm offset) {
    Placement placement = placeOf(array, offset);
    placement
        .argument()
        .ifPresent(argument -> exploration.findings().align(Argument.of(argument), cell.bytes()));
    if (!placement.isAlignedTo(cell.bytes())) {
      String cut = " in the array that `%s` is cut from".formatted(cell.variable());
      boolean isAligned = array.placement().isAlignedTo(cell.bytes());
      misaligned(cell.span(), "its offset" + (isAligned ? "" : cut), cell.bytes());
    }
  }

  /** The alignment of the byte at an offset. A test such as {@code i & 15 == 0} may improve it. */
  Placement placeOf(AbstractArray array, LinearForm offset) {
    Placement plain = array.placement().plus(offset);
    for (int bytes = array.placement().modulus(); bytes > plain.modulus(); bytes /= 2) {
      if (isMultiple(offset.plus(array.placement().residue()), bytes)) {
        return new Placement(plain.argument(), bytes, 0);
      }
    }
    return plain;
  }

  private boolean isMultiple(LinearForm form, int bytes) {
    BigInteger size = BigInteger.valueOf(bytes);
    // Reduce the constant, so that `i + 16` reuses the remainder that a test of `i` has made.
    LinearForm least = form.direction().plus(form.constant().mod(size));
    return facts().proves(modular().remainder(least, size, facts()).negated());
  }

  private void misaligned(Span access, String what, int bytes) {
    String message = "this access must be aligned, but %s may be no multiple of %d";
    exploration.alarm(Code.MAY_BE_MISALIGNED, access, () -> message.formatted(what, bytes));
  }
}
