package org.loops.dsl.x86.select;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Value;

/**
 * The results of one instruction that can only give them in registers, on their way to any place.
 */
final class Results {
  private record Pending(Place target, Value register) {}

  private final Builder code;
  private final Words words;
  private final List<Pending> pending = new ArrayList<>();

  Results(Builder code, Words words) {
    this.code = code;
    this.words = words;
  }

  /**
   * Once one target has to wait, so do the later ones: its address may depend on their old values.
   */
  Value register(Place target, Bank bank, int bits) {
    if (target instanceof Place.Discard) {
      return code.temporary(bank, bits);
    }
    boolean inRegister =
        target instanceof Place.Var whole && whole.variable().storage() == Storage.REG;
    if (inRegister && pending.isEmpty()) {
      Value value = code.value(((Place.Var) target).variable());
      if (value.bank() == bank) {
        return value;
      }
    }
    Value register =
        inRegister || bank == Bank.MMX
            ? code.temporary(bank, bits)
            : code.scratch(bits, "for a result on its way to memory");
    pending.add(new Pending(target, register));
    return register;
  }

  Value register(Place target, int bits) {
    return register(target, Builder.bankFor(bits), bits);
  }

  void store() {
    for (Pending each : pending) {
      words.forgetAddresses();
      words
          .moves()
          .move(
              words.place(each.target()),
              each.register(),
              Words.bits(each.target()),
              Opcode.Reason.RENAMING);
    }
  }
}
