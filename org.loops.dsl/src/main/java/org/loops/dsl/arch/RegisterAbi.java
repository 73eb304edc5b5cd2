package org.loops.dsl.arch;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A convention with one bank of registers, which words take in order. */
public record RegisterAbi(
    List<Register> argumentRegisters,
    List<Register> resultRegisters,
    Set<Register> calleeSaved,
    int registerBits,
    int stackAlignment)
    implements Abi {
  @Override
  public Optional<List<Register>> arguments(List<Bank> banks) {
    return first(banks.size(), argumentRegisters);
  }

  @Override
  public Optional<List<Register>> results(List<Bank> banks) {
    return first(banks.size(), resultRegisters);
  }

  private static Optional<List<Register>> first(int count, List<Register> registers) {
    return count <= registers.size() ? Optional.of(registers.subList(0, count)) : Optional.empty();
  }

  @Override
  public int savedBits(Register register) {
    return registerBits;
  }

  @Override
  public int shadowBytes() {
    return 0;
  }
}
