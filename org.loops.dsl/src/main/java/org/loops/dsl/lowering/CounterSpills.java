package org.loops.dsl.lowering;

import java.util.Optional;
import java.util.function.Consumer;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.ForLoop.Spill;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.block.LoweredBlock;

/** Frees the register of a loop's position: {@code slot = i; body; i = slot}. */
final class CounterSpills {
  private CounterSpills() {}

  /** Adds the body. With a clause, the counter is saved first, and restored on each way out. */
  static void around(
      Optional<Spill> spill, Place.Var counter, LoweredBlock out, Consumer<LoweredBlock> body) {
    if (spill.isEmpty()) {
      body.accept(out);
      return;
    }
    Place.Var slot = spill.get().slot().orElseGet(() -> slot(counter, spill.get()));
    out.assign(slot, counter);
    out.onExit(body, leaving -> restore(counter, slot, leaving));
    restore(counter, slot, out);
  }

  private static Place.Var slot(Place.Var counter, Spill clause) {
    boolean mmx =
        counter.variable().annotations().has(KnownAnnotation.SPILL_TO_MMX)
            && ((Type.Word) counter.type()).bits() >= Integer.SIZE;
    String name = counter.variable().name() + "_slot";
    Storage storage = mmx ? Storage.REG : Storage.STACK;
    Annotations bank = mmx ? Annotations.of(KnownAnnotation.MMX) : Annotations.NONE;
    return new Variable(name, counter.type(), storage, false, bank, clause.span())
        .at(clause.span());
  }

  /** Under speculation a load from the stack may give any older value, so an msf protects it. */
  private static void restore(Place.Var counter, Place.Var slot, LoweredBlock out) {
    if (out.hardening().msf().isEmpty() || slot.variable().isMmx()) {
      out.assign(counter, slot);
      return;
    }
    Type.Word plain = Type.Word.of(((Type.Word) counter.type()).bits());
    Place.Var bits =
        counter.type().equals(plain) ? counter : out.register(counter.variable().name(), plain);
    out.assign(bits, Values.as(plain, slot));
    out.add(out.hardening().protect(bits));
    if (!bits.equals(counter)) {
      out.assign(counter, Values.as(counter.type(), bits));
    }
  }
}
