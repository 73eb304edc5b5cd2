package org.loops.dsl.backend.select;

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
public final class Results {
  private record Pending(Place target, Value register) {}

  private final Builder code;

  private final List<Pending> pending = new ArrayList<>();

  public Results(Builder code) {
    this.code = code;
  }

  /**
   * In {@code a[i], i = f()} the store comes after the call, and needs the old {@code i}. So once
   * one result waits in a temporary, the later ones do too.
   */
  public Value register(Place target, Bank bank, int bits) {
    if (target instanceof Place.Discard) {
      return code.temporary(bank, bits);
    }
    boolean inRegister = target instanceof Place.Var && target.hasStorage(Storage.REG);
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

  public Value register(Place target, int bits) {
    return register(target, code.bankFor(bits), bits);
  }

  public void store() {
    for (Pending each : pending) {
      WordPatterns patterns = code.patterns();
      patterns.forgetAddresses();
      int bits = WordPatterns.bits(each.target());
      patterns.move(patterns.place(each.target()), each.register(), bits, Opcode.Reason.RENAMING);
    }
  }
}
