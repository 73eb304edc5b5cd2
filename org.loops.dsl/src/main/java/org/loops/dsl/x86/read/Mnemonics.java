package org.loops.dsl.x86.read;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Spelling;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.read.Dialect.Found;
import org.loops.dsl.machine.read.Lexemes;
import org.loops.dsl.machine.read.Unreadable;
import org.loops.dsl.term.TwosComplement;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.InternalRows;
import org.loops.dsl.x86.isa.SseRows;
import org.loops.dsl.x86.isa.X86Condition;
import org.loops.dsl.x86.isa.X86Kind;

/** The rows of the table, by their mnemonics in one syntax. Trusted. */
final class Mnemonics {
  /** A row, under one of its conditions if it tests any. */
  private record Entry(Instruction row, Optional<Condition> condition) {}

  private final boolean intel;
  private final ListMultimap<String, Entry> entries = ArrayListMultimap.create();

  Mnemonics(boolean intel) {
    this.intel = intel;
    for (Instruction row :
        Iterables.concat(InstructionSet.all(), InternalRows.ALL, SseRows.all())) {
      String mnemonic = row.spelling().mnemonics().get(intel ? 1 : 0);
      if (row.inputs().contains(new Port.Tested())) {
        for (Condition each : X86Condition.values()) {
          entries.put(
              mnemonic + each.name().toLowerCase(Locale.ROOT), new Entry(row, Optional.of(each)));
        }
      } else {
        entries.put(mnemonic, new Entry(row, Optional.empty()));
      }
    }
  }

  /**
   * Several rows may describe one instruction. That with the fewest bits of results says the most,
   * as where the upper half of a time stamp's register is zero.
   */
  Found find(String mnemonic, List<String> texts) {
    if (!entries.containsKey(mnemonic)) {
      throw Unreadable.mnemonic(mnemonic);
    }
    List<Written> operands = new ArrayList<>();
    (intel ? texts : Lists.reverse(texts))
        .forEach(text -> operands.add(OperandReader.read(text, intel)));
    Found best = null;
    for (Entry entry : entries.get(mnemonic)) {
      Optional<Found> found = match(entry, operands);
      if (found.isPresent() && (best == null || resultBits(entry.row()) < resultBits(best.row()))) {
        best = found.get();
      }
    }
    if (best == null) {
      throw Unreadable.operands(mnemonic);
    }
    return best;
  }

  private static int resultBits(Instruction row) {
    return row.outputs().stream().mapToInt(Port::bits).sum();
  }

  private Optional<Found> match(Entry entry, List<Written> written) {
    Instruction row = entry.row();
    List<Spelling.Slot> slots = row.spelling().slots();
    if (slots.size() != written.size()) {
      return Optional.empty();
    }
    for (Form form : row.forms()) {
      Written[] byPosition = new Written[form.operands().size()];
      boolean fits = true;
      for (int at = 0; fits && at < slots.size(); at++) {
        Written operand = written.get(at);
        if (slots.get(at) instanceof Spelling.OfPort slot) {
          Port port = (slot.output() ? row.outputs() : row.inputs()).get(slot.index());
          int position = position(port);
          fits =
              fits(operand, slot, port, form, position)
                  && (byPosition[position] == null || byPosition[position].equals(operand));
          byPosition[position] = operand;
        } else {
          int literal = ((Spelling.Literal) slots.get(at)).value();
          fits = operand.equals(new Written.Constant(BigInteger.valueOf(literal)));
        }
      }
      if (fits) {
        List<Operand> outputs = operands(row.outputs(), entry, byPosition);
        return Optional.of(new Found(row, outputs, operands(row.inputs(), entry, byPosition)))
            .filter(Found::hasDistinctResults);
      }
    }
    return Optional.empty();
  }

  private boolean fits(Written operand, Spelling.OfPort slot, Port port, Form form, int position) {
    Set<Form.Kind> kinds = form.operands().get(position);
    if (operand instanceof Written.InRegister named) {
      Register register = named.register();
      int bits =
          switch (register.bank()) {
            case GENERAL -> slot.registerBits();
            case VECTOR -> Math.max(slot.registerBits(), 128);
            case MMX -> Long.SIZE;
          };
      return named.bits() == bits
          && form.fixedRegisters().getOrDefault(position, register).equals(register)
          && kinds.stream().anyMatch(kind -> kind.isRegisterOf(register.bank()));
    }
    if (operand instanceof Written.InMemory memory) {
      return kinds.contains(X86Kind.MEMORY) && (!intel || memory.bits() == slot.memoryBits());
    }
    if (operand instanceof Written.Constant constant) {
      BigInteger bits = TwosComplement.unsigned(constant.value(), port.bits());
      return Lexemes.fits(constant.value(), port.bits())
          && kinds.stream().anyMatch(kind -> kind.holds(bits, port.bits()));
    }
    return port instanceof Port.Destination;
  }

  private List<Operand> operands(List<Port> ports, Entry entry, Written[] byPosition) {
    List<Operand> operands = new ArrayList<>(ports.size());
    for (Port port : ports) {
      if (port instanceof Port.Fixed fixed) {
        operands.add(new Operand.Physical(fixed.register()));
      } else if (port instanceof Port.Tested) {
        operands.add(new Operand.Test(entry.condition().orElseThrow()));
      } else {
        operands.add(
            port instanceof Port.InFlag ? Operand.IMPLIED : operand(byPosition[position(port)]));
      }
    }
    return List.copyOf(operands);
  }

  private Operand operand(Written written) {
    if (written instanceof Written.InRegister named) {
      return new Operand.Physical(named.register());
    }
    if (written instanceof Written.Constant constant) {
      return new Operand.Immediate(constant.value().longValue());
    }
    return written instanceof Written.InMemory memory
        ? memory.address()
        : new Operand.Callee(((Written.Name) written).text());
  }

  private static int position(Port port) {
    if (port instanceof Port.Explicit explicit) {
      return explicit.position();
    }
    return port instanceof Port.Address address
        ? address.position()
        : ((Port.Destination) port).position();
  }
}
