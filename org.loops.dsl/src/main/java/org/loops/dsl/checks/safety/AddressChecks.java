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
import org.loops.dsl.ir.ArgumentAlignments.Argument;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;

/**
 * Finds the argument that an address is derived from, and checks the alignment of the access. The
 * range and the alignment that this needs of the argument go into the verdict.
 */
final class AddressChecks {
  /** How many nested choices between two pointers are followed. Each doubles the work. */
  private static final int MOST_CHOICES = 4;

  private record Access(int bytes, int alignment, Span span) {}

  private final Exploration exploration;

  AddressChecks(Exploration exploration) {
    this.exploration = exploration;
  }

  void touch(Place.Memory word, LinearForm address, AbstractState path) {
    int bytes = word.type().bytes();
    boolean needsAlignment = word.aligned() && !isMultiple(address, bytes, path);
    touch(word.address(), address, bytes, needsAlignment ? bytes : 1, word.span(), path);
  }

  /** Records an access to raw memory, whose address the source writes as {@code written}. */
  void touch(
      Expr written, LinearForm address, int bytes, int alignment, Span span, AbstractState path) {
    LinearForm head =
        Pointers.headOf(written).flatMap(path::get).orElse(address) instanceof LinearForm form
            ? form
            : address;
    trace(new Access(bytes, alignment, span), address, head, MOST_CHOICES, path);
  }

  /** After {@code p = c ? a : b}, an access through p counts for both a and b. */
  private void trace(
      Access access, LinearForm address, LinearForm head, int choices, AbstractState path) {
    Optional<Unknown> chosen =
        head.unknowns().stream().filter(each -> !each.alternatives().isEmpty()).findFirst();
    if (chosen.isEmpty() || choices == 0) {
      place(access, Modular.cut(address, exploration.pointer.bits()), head, path);
      return;
    }
    for (LinearForm alternative : chosen.get().alternatives()) {
      Map<Unknown, LinearForm> value = Map.of(chosen.get(), alternative);
      trace(access, address.substitute(value), head.substitute(value), choices - 1, path);
    }
  }

  private void place(Access access, LinearForm address, LinearForm head, AbstractState path) {
    Optional<Unknown> base = exploration.pointers().baseOf(address, head, path.facts());
    if (base.isEmpty()) {
      exploration.alarm(
          Code.MAY_BE_UNMAPPED,
          access.span(),
          () -> "this address may not be valid: no pointer argument was found to lead to it");
      return;
    }
    LinearForm offset =
        Modular.natural(address.minus(LinearForm.of(base.get())), exploration.pointer);
    exploration.findings().accesses.add(base.get(), offset, access.bytes(), path.facts());
    exploration.findings().align(base.get().argument(), access.alignment());
    if (access.alignment() > 1 && !isMultiple(offset, access.alignment(), path)) {
      misaligned(access.span(), "its offset", access.alignment());
    }
  }

  void requireAligned(
      Place.Element cell, AbstractArray array, LinearForm offset, AbstractState path) {
    Placement placement = placeOf(array, offset, path);
    placement
        .argument()
        .ifPresent(argument -> exploration.findings().align(Argument.of(argument), cell.bytes()));
    if (!placement.isAlignedTo(cell.bytes())) {
      misaligned(
          cell.span(),
          array.placement().isAlignedTo(cell.bytes())
              ? "its offset"
              : "its offset in the array that `%s` is cut from".formatted(cell.variable()),
          cell.bytes());
    }
  }

  /** The alignment of the byte at an offset. A test such as {@code i & 15 == 0} may improve it. */
  Placement placeOf(AbstractArray array, LinearForm offset, AbstractState path) {
    Placement plain = array.placement().plus(offset);
    for (int bytes = array.placement().modulus(); bytes > plain.modulus(); bytes /= 2) {
      if (isMultiple(offset.plus(array.placement().residue()), bytes, path)) {
        return new Placement(plain.argument(), bytes, 0);
      }
    }
    return plain;
  }

  private boolean isMultiple(LinearForm form, int bytes, AbstractState path) {
    BigInteger size = BigInteger.valueOf(bytes);
    // Reduce the constant, so that `i + 16` reuses the remainder that a test of `i` has made.
    LinearForm least = form.direction().plus(form.constant().mod(size));
    return path.facts().proves(exploration.modular.remainder(least, size, path.facts()).negated());
  }

  private void misaligned(Span access, String what, int bytes) {
    exploration.alarm(
        Code.MAY_BE_MISALIGNED,
        access,
        () ->
            "this access must be aligned, but %s may be no multiple of %d".formatted(what, bytes));
  }
}
