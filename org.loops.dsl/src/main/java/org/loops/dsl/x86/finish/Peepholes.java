package org.loops.dsl.x86.finish;

import com.google.common.collect.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.backend.FlagLiveness;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Flag;

/**
 * Takes allocated code and gives the same in shorter or fewer instructions, now that registers and
 * live flags are known. No rule adds a branch or a memory access, or changes the order.
 */
public final class Peepholes {
  private static final Set<Flag> OF_RESULT = Set.of(X86Flag.SF, X86Flag.ZF, X86Flag.PF);
  private static final Set<String> LOGIC = Set.of("AND", "OR", "XOR");
  private static final Set<String> ARITHMETIC =
      Set.of("ADD", "SUB", "ADC", "SBB", "INC", "DEC", "NEG");

  private Peepholes() {}

  public static MachineProgram run(MachineProgram program) {
    return FlagLiveness.mapCode(program, X86.TARGET, Peepholes::run);
  }

  private static List<MachineInstruction> run(
      List<MachineInstruction> block, Set<Flag> live, FlagLiveness flags) {
    List<MachineInstruction> code = withoutNeedlessExtensions(block);
    Deque<MachineInstruction> out = new ArrayDeque<>();

    for (int index = code.size() - 1; index >= 0; index--) {
      MachineInstruction instruction = shortened(code.get(index), live);
      if (instruction.opcode() instanceof Opcode.Exchange exchange
          && isGeneral(instruction.outputs().get(0))
          && live.isEmpty()) {
        byXor(instruction, Math.max(exchange.bits(), 32)).forEach(out::addFirst);
        continue;
      }
      if (index > 0 && isZeroTest(instruction)) {
        // With the test still there, the instruction before it may write any flag.
        MachineInstruction before = shortened(code.get(index - 1), Set.of());
        if (givesFlagsOf(instruction, before, live)) {
          instruction = before;
          index--;
        }
      }
      if (!out.isEmpty()) {
        instruction = narrowed(instruction, out.getFirst());
      }
      out.addFirst(instruction);
      flags.stepBack(instruction, live);
    }
    return List.copyOf(out);
  }

  /** Drops {@code mov eax, eax} where a row before it has cleared the top of the register. */
  private static List<MachineInstruction> withoutNeedlessExtensions(List<MachineInstruction> code) {
    List<MachineInstruction> out = new ArrayList<>(code.size());
    Set<Operand> extended = new HashSet<>();
    for (MachineInstruction instruction : code) {
      if (!(instruction.opcode() instanceof Opcode.Native known)) {
        extended.clear();
      } else if (known.row().name().equals("MOV_32")
          && instruction.outputs().equals(instruction.inputs())
          && extended.containsAll(instruction.inputs())) {
        continue;
      } else {
        for (Operand output : instruction.outputs()) {
          if (isGeneral(output)
              && !ResultExtension.leavesJunk(instruction, output, 32, !extended.remove(output))) {
            extended.add(output);
          }
        }
      }
      out.add(instruction);
    }
    return out;
  }

  private static MachineInstruction shortened(MachineInstruction instruction, Set<Flag> live) {
    if (!(instruction.opcode() instanceof Opcode.Native known) || instruction.inputs().isEmpty()) {
      return instruction;
    }
    Rewrite rewrite = new Rewrite(instruction, known.row().inputs().get(0).bits());
    Operand first = instruction.inputs().get(0);
    Operand last = instruction.inputs().get(instruction.inputs().size() - 1);
    boolean toRegister =
        !instruction.outputs().isEmpty() && rewrite.result() instanceof Operand.Physical;
    return switch (known.row().family()) {
      case "CMP" ->
          first instanceof Operand.Physical && isConstant(last, 0)
              ? rewrite.testOf(first)
              : instruction;
      case "MOV" ->
          toRegister && isConstant(first, 0) && live.isEmpty() ? rewrite.zero() : instruction;
      case "LEA" -> rewrite.sum((Operand.Memory) first, live).orElse(instruction);
      case "IMULri" ->
          first.equals(rewrite.result()) && live.isEmpty()
              ? rewrite.product(((Operand.Immediate) last).value()).orElse(instruction)
              : instruction;
      default -> instruction;
    };
  }

  /** A copy that is masked to 31 bits at once needs only 32, and Zen 5 runs that pair faster. */
  private static MachineInstruction narrowed(
      MachineInstruction instruction, MachineInstruction next) {
    if (instruction.opcode() instanceof Opcode.Copy copy
        && next.opcode() instanceof Opcode.Native known
        && known.row().name().equals("AND_64")
        && next.inputs().get(0).equals(instruction.outputs().get(0))
        && next.inputs().get(1) instanceof Operand.Immediate mask
        && mask.value() >>> 31 == 0) {
      Opcode narrow = new Opcode.Copy(32, copy.reason());
      return new MachineInstruction(
          narrow, instruction.outputs(), instruction.inputs(), instruction.site());
    }
    return instruction;
  }

  /** Half as long as the exchange that keeps the flags. It reads the same in both directions. */
  private static List<MachineInstruction> byXor(MachineInstruction exchange, int bits) {
    Instruction xor = InstructionSet.get("XOR_" + bits);
    List<Operand> both = exchange.outputs();
    Site site = exchange.site();
    var intoLeft = MachineInstruction.of(xor, both.subList(0, 1), both, site);
    var intoRight = MachineInstruction.of(xor, both.subList(1, 2), Lists.reverse(both), site);
    return List.of(intoLeft, intoRight, intoLeft);
  }

  private static boolean isGeneral(Operand operand) {
    return operand instanceof Operand.Physical physical
        && physical.register().bank() == Bank.GENERAL;
  }

  private static boolean isConstant(Operand operand, long value) {
    return operand instanceof Operand.Immediate constant && constant.value() == value;
  }

  private static boolean isZeroTest(MachineInstruction instruction) {
    return instruction.opcode() instanceof Opcode.Native known
        && known.row().family().equals("TEST")
        && instruction.inputs().get(0).equals(instruction.inputs().get(1));
  }

  /** Whether the instruction that makes a value leaves the live flags as a test of it would. */
  private static boolean givesFlagsOf(
      MachineInstruction test, MachineInstruction maker, Set<Flag> live) {
    if (!(maker.opcode() instanceof Opcode.Native known)) {
      return false;
    }
    String family = known.row().family();
    int last = maker.outputs().size() - 1;
    return (LOGIC.contains(family) || (ARITHMETIC.contains(family) && OF_RESULT.containsAll(live)))
        && maker.outputs().get(last).equals(test.inputs().get(0))
        && known.row().outputs().get(last).bits() == test.row().inputs().get(0).bits();
  }

  /** Other ways to write one instruction. */
  private record Rewrite(MachineInstruction original, int bits) {
    Operand result() {
      return original.outputs().get(original.outputs().size() - 1);
    }

    MachineInstruction testOf(Operand register) {
      Instruction test = InstructionSet.get("TEST_" + bits);
      return MachineInstruction.of(test, List.of(), List.of(register, register), original.site());
    }

    MachineInstruction zero() {
      return new Rewrite(original, 32).inPlace("XOR", result());
    }

    Optional<MachineInstruction> sum(Operand.Memory address, Set<Flag> live) {
      Optional<Operand> own = Optional.of(result());
      int step = address.displacement();
      if (address.index().isEmpty() && address.base().isPresent() && step == 0 && bits == 64) {
        return Optional.of(
            MachineInstruction.copy(
                result(), address.base().get(), bits, Opcode.Reason.WRITTEN, original.site()));
      }
      if (address.index().isEmpty() && address.base().equals(own)) {
        if (Math.abs(step) == 1 && Set.of(X86Flag.CF).containsAll(live)) {
          return Optional.of(inPlace(step == 1 ? "INC" : "DEC"));
        }
        // One byte holds -128, but not 128.
        boolean subtract = step == 128 || (step < 0 && step != -128 && step != Integer.MIN_VALUE);
        return live.isEmpty()
            ? Optional.of(
                inPlace(subtract ? "SUB" : "ADD", new Operand.Immediate(subtract ? -step : step)))
            : Optional.empty();
      }
      if (!live.isEmpty() || step != 0 || address.index().isEmpty()) {
        return Optional.empty();
      }
      if (address.base().isEmpty()) {
        return address.index().equals(own) ? product(address.scale()) : Optional.empty();
      }
      Optional<Operand> other =
          address.base().equals(own)
              ? address.index()
              : address.index().equals(own) ? address.base() : Optional.empty();
      return other
          .filter(register -> address.scale() == 1)
          .map(register -> inPlace("ADD", register));
    }

    Optional<MachineInstruction> product(long factor) {
      return factor > 1 && Long.bitCount(factor) == 1
          ? Optional.of(inPlace("SHL", new Operand.Immediate(Long.numberOfTrailingZeros(factor))))
          : Optional.empty();
    }

    private MachineInstruction inPlace(String family, Operand... others) {
      List<Operand> inputs = Stream.concat(Stream.of(result()), Stream.of(others)).toList();
      return MachineInstruction.of(
          InstructionSet.get(family + "_" + bits), List.of(result()), inputs, original.site());
    }
  }
}
