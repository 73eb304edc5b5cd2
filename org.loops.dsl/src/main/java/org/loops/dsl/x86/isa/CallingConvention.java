package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.Register.R12;
import static org.loops.dsl.x86.isa.Register.R13;
import static org.loops.dsl.x86.isa.Register.R14;
import static org.loops.dsl.x86.isa.Register.R15;
import static org.loops.dsl.x86.isa.Register.R8;
import static org.loops.dsl.x86.isa.Register.R9;
import static org.loops.dsl.x86.isa.Register.RAX;
import static org.loops.dsl.x86.isa.Register.RBP;
import static org.loops.dsl.x86.isa.Register.RBX;
import static org.loops.dsl.x86.isa.Register.RCX;
import static org.loops.dsl.x86.isa.Register.RDI;
import static org.loops.dsl.x86.isa.Register.RDX;
import static org.loops.dsl.x86.isa.Register.RSI;
import static org.loops.dsl.x86.isa.Register.XMM0;
import static org.loops.dsl.x86.isa.Register.XMM1;
import static org.loops.dsl.x86.isa.Register.XMM15;
import static org.loops.dsl.x86.isa.Register.XMM3;
import static org.loops.dsl.x86.isa.Register.XMM6;
import static org.loops.dsl.x86.isa.Register.XMM7;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How export functions and the outside world call each other. */
public enum CallingConvention {
  SYSTEM_V,
  WINDOWS;

  /** The registers of the arguments, in order; {@code banks} says of what kind each one is. */
  public Optional<List<Register>> arguments(List<Bank> banks) {
    return this == SYSTEM_V
        ? assign(banks, List.of(RDI, RSI, RDX, RCX, R8, R9), EnumSet.range(XMM0, XMM7))
        : assign(banks, List.of(RCX, RDX, R8, R9), EnumSet.range(XMM0, XMM3));
  }

  public Optional<List<Register>> results(List<Bank> banks) {
    return this == SYSTEM_V
        ? assign(banks, List.of(RAX, RDX), EnumSet.of(XMM0, XMM1))
        : assign(banks, List.of(RAX), EnumSet.of(XMM0));
  }

  public Set<Register> calleeSaved() {
    Set<Register> saved = EnumSet.of(RBX, RBP, R12, R13, R14, R15);
    if (this == WINDOWS) {
      saved.addAll(EnumSet.of(RSI, RDI));
      saved.addAll(EnumSet.range(XMM6, XMM15));
    }
    return saved;
  }

  /** Gives nothing when the registers run out. */
  private static Optional<List<Register>> assign(
      List<Bank> banks, List<Register> general, Set<Register> vector) {
    Map<Bank, Iterator<Register>> free =
        Map.of(
            Bank.GENERAL, general.iterator(),
            Bank.VECTOR, vector.iterator(),
            Bank.MMX, Collections.emptyIterator());
    List<Register> assigned = new ArrayList<>();
    for (Bank bank : banks) {
      if (!free.get(bank).hasNext()) {
        return Optional.empty();
      }
      assigned.add(free.get(bank).next());
    }
    return Optional.of(assigned);
  }
}
