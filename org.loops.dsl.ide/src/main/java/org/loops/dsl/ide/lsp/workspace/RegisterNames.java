package org.loops.dsl.ide.lsp.workspace;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.Type;

/** Registers as hints and hovers name them. */
public final class RegisterNames {
  private RegisterNames() {}

  public static Set<Register> of(Target target, Bank bank) {
    Set<Register> registers = new TreeSet<>(Register.IN_ORDER);
    registers.addAll(target.allocatable(bank));
    return registers;
  }

  public static List<String> names(Collection<Register> registers, Type held) {
    Type cell = held instanceof Type.Array array ? array.element() : held;
    int bits = cell instanceof Type.Word word ? word.bits() : 0;
    return registers.stream().map(register -> register.nameFor(bits)).toList();
  }
}
