package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.X86Register.R12;
import static org.loops.dsl.x86.isa.X86Register.R13;
import static org.loops.dsl.x86.isa.X86Register.R14;
import static org.loops.dsl.x86.isa.X86Register.R15;
import static org.loops.dsl.x86.isa.X86Register.R8;
import static org.loops.dsl.x86.isa.X86Register.R9;
import static org.loops.dsl.x86.isa.X86Register.RAX;
import static org.loops.dsl.x86.isa.X86Register.RBP;
import static org.loops.dsl.x86.isa.X86Register.RBX;
import static org.loops.dsl.x86.isa.X86Register.RCX;
import static org.loops.dsl.x86.isa.X86Register.RDI;
import static org.loops.dsl.x86.isa.X86Register.RDX;
import static org.loops.dsl.x86.isa.X86Register.RSI;
import static org.loops.dsl.x86.isa.X86Register.XMM0;
import static org.loops.dsl.x86.isa.X86Register.XMM1;
import static org.loops.dsl.x86.isa.X86Register.XMM15;
import static org.loops.dsl.x86.isa.X86Register.XMM3;
import static org.loops.dsl.x86.isa.X86Register.XMM6;
import static org.loops.dsl.x86.isa.X86Register.XMM7;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;

/** The conventions of x86-64. */
public enum CallingConvention implements Abi {
  SYSTEM_V,
  WINDOWS;

  @Override
  public Optional<List<Register>> arguments(List<Bank> banks) {
    return this == SYSTEM_V
        ? assign(banks, List.of(RDI, RSI, RDX, RCX, R8, R9), EnumSet.range(XMM0, XMM7))
        : assign(banks, List.of(RCX, RDX, R8, R9), EnumSet.range(XMM0, XMM3));
  }

  @Override
  public Optional<List<Register>> results(List<Bank> banks) {
    return this == SYSTEM_V
        ? assign(banks, List.of(RAX, RDX), EnumSet.of(XMM0, XMM1))
        : assign(banks, List.of(RAX), EnumSet.of(XMM0));
  }

  @Override
  public Set<Register> calleeSaved() {
    Set<X86Register> saved = EnumSet.of(RBX, RBP, R12, R13, R14, R15);
    if (this == WINDOWS) {
      saved.addAll(EnumSet.of(RSI, RDI));
      saved.addAll(EnumSet.range(XMM6, XMM15));
    }
    return Collections.unmodifiableSet(saved);
  }

  @Override
  public int savedBits(Register register) {
    return register.bank() == Bank.VECTOR ? 128 : Long.SIZE;
  }

  @Override
  public int stackAlignment() {
    return 16;
  }

  @Override
  public int shadowBytes() {
    return this == WINDOWS ? 32 : 0;
  }

  /** Gives nothing when the registers run out. */
  private static Optional<List<Register>> assign(
      List<Bank> banks, List<Register> general, Set<X86Register> vector) {
    Map<Bank, Iterator<? extends Register>> free =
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
