package org.loops.dsl.riscv.isa;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.AddressModes;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Resolution;
import org.loops.dsl.arch.Target;

/** RV32IM, as the other passes see it. */
public enum Riscv implements Target {
  TARGET;

  private static final int REACH = 2048;

  @Override
  public Optional<Instruction> instructionFor(Idiom idiom, int bits) {
    return Optional.empty();
  }

  @Override
  public boolean isImmediate(long value) {
    return -REACH <= value && value < REACH;
  }

  @Override
  public long quotientByZero() {
    return -1;
  }

  @Override
  public boolean allowsMisalignment() {
    return false;
  }

  @Override
  public boolean rotates() {
    return false;
  }

  @Override
  public AddressModes addressModes() {
    return new AddressModes(Set.of(), false, REACH);
  }

  @Override
  public Resolution resolve(String written) {
    String name = written.replaceFirst("_[us]?[0-9]+$", "");
    for (Family family : families()) {
      if (family.name().equals(name)) {
        return (written.equals(name) ? Optional.of(family.rows().get(0)) : family.row(written))
            .<Resolution>map(Resolution.Found::new)
            .orElse(new Resolution.WrongSize(family));
      }
    }
    return new Resolution.Unknown();
  }

  @Override
  public List<Family> families() {
    return RiscvRows.FAMILIES;
  }

  @Override
  public int pointerBits() {
    return Integer.SIZE;
  }

  @Override
  public List<Flag> flags() {
    return List.of();
  }

  @Override
  public List<Register> registers() {
    return List.of(RiscvRegister.values());
  }

  @Override
  public Register stackPointer() {
    return RiscvRegister.SP;
  }

  @Override
  public Optional<Register> linkRegister() {
    return Optional.of(RiscvRegister.RA);
  }

  /** The return address stays out of the way, and a large frame uses its register for sums. */
  @Override
  public List<Register> allocatable(Bank bank) {
    return bank == Bank.GENERAL
        ? List.copyOf(EnumSet.range(RiscvRegister.T0, RiscvRegister.T6))
        : List.of();
  }

  @Override
  public List<Register> fixedRegisters() {
    return List.of();
  }

  @Override
  public PointerEffect pointerEffect(Instruction row) {
    return switch (row.name()) {
      case "MV", "LI", "LOAD_s32", "STORE_32" -> PointerEffect.COPY;
      case "LA" -> PointerEffect.ADDRESS;
      case "ADD", "ADDI" -> PointerEffect.ADD;
      case "CALL" -> PointerEffect.CALL;
      case "RET" -> PointerEffect.RETURN;
      default -> PointerEffect.OTHER;
    };
  }
}
