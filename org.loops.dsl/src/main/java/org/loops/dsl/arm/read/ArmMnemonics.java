package org.loops.dsl.arm.read;

import static org.loops.dsl.machine.read.Unreadable.require;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Spelling;
import org.loops.dsl.arm.isa.ArmKind;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.ArmRegister;
import org.loops.dsl.arm.isa.ArmRows;
import org.loops.dsl.arm.isa.Layout;
import org.loops.dsl.arm.isa.Shift;
import org.loops.dsl.arm.isa.Transfer;
import org.loops.dsl.arm.isa.Variant;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.read.Dialect.Found;
import org.loops.dsl.machine.read.Unreadable;

/**
 * Finds the row of one instruction. A constant must fit its encoding as it is, since the assembler
 * would otherwise choose another instruction, with other flags. Trusted.
 */
final class ArmMnemonics {
  private static final Pattern SHIFT = Pattern.compile("(lsl|lsr|asr|ror) (#\\w+)");
  private static final Map<String, Shift> SHIFTS = ArmOperands.byName(Shift.values());
  private static final Map<String, Transfer> TRANSFERS =
      Maps.filterValues(ArmOperands.byName(Transfer.values()), each -> each != Transfer.POP_RETURN);
  private static final Set<ArmOperation> TAKE_STACK_POINTER =
      EnumSet.of(
          ArmOperation.MOV,
          ArmOperation.ADD,
          ArmOperation.SUB,
          ArmOperation.CMP,
          ArmOperation.LDR,
          ArmOperation.STR);

  private final Map<String, Variant> variants = new HashMap<>();

  ArmMnemonics() {
    for (ArmOperation operation : EnumSet.complementOf(EnumSet.of(ArmOperation.ADR))) {
      Stream.of(operation.plain(), operation.plain().withFlags())
          .filter(Variant::exists)
          .forEach(each -> variants.put(each.row().spelling().mnemonics().get(0), each));
    }
    // These name the encodings with a plain constant of 12 or 16 bits.
    Stream.of("add", "sub", "mov").forEach(each -> variants.put(each + "w", variants.get(each)));
  }

  /** Outside an IT block, where only a jump has a condition. */
  Found plain(String mnemonic, List<String> operands) {
    if (variants.containsKey(mnemonic)) {
      return operation(variants.get(mnemonic), Optional.empty(), operands)
          .orElseThrow(() -> Unreadable.operands(mnemonic));
    }
    if (TRANSFERS.containsKey(mnemonic)) {
      return transfer(TRANSFERS.get(mnemonic), operands)
          .orElseThrow(() -> Unreadable.operands(mnemonic));
    }
    if (mnemonic.equals("bx") && operands.equals(List.of("lr"))) {
      return new Found(ArmRows.RETURN, List.of(), List.of(ArmRegister.LR.operand()));
    }
    Optional<Condition> condition =
        ArmOperands.condition(mnemonic.replaceFirst("^.", ""))
            .filter(any -> mnemonic.startsWith("b"));
    Instruction row =
        switch (mnemonic) {
          case "b" -> ArmRows.JUMP;
          case "bl" -> ArmRows.CALL;
          case "teq" -> ArmRows.TEST_WORD;
          default ->
              condition.map(any -> ArmRows.BRANCH).orElseThrow(() -> Unreadable.mnemonic(mnemonic));
        };
    return match(row, condition, operands).orElseThrow(() -> Unreadable.operands(mnemonic));
  }

  /** In an IT block, which has this condition for it. */
  Found conditional(String mnemonic, Condition condition, List<String> operands) {
    String suffix = condition.name().toLowerCase(Locale.ROOT);
    require(mnemonic.endsWith(suffix), "its IT block has the condition `" + suffix + "` here");
    String stem = mnemonic.substring(0, mnemonic.length() - suffix.length());
    if (!stem.equals("b") && !variants.containsKey(stem)) {
      throw Unreadable.mnemonic(mnemonic);
    }
    Optional<Found> found =
        stem.equals("b")
            ? match(ArmRows.FAR_BRANCH, Optional.of(condition), operands)
            : operation(variants.get(stem).conditional(), Optional.of(condition), operands);
    return found.orElseThrow(() -> Unreadable.operands(mnemonic));
  }

  private static Optional<Found> operation(
      Variant plain, Optional<Condition> condition, List<String> written) {
    require(
        TAKE_STACK_POINTER.contains(plain.operation()) || !written.contains("sp"),
        "the stack pointer cannot stand here");
    List<String> operands = new ArrayList<>(written);
    Matcher shift = SHIFT.matcher(Iterables.getLast(operands, ""));
    Variant variant = plain;
    boolean extend = plain.operation().layout() == Layout.EXTENSION;
    if (shift.matches()) {
      operands.set(operands.size() - 1, shift.group(2));
      variant =
          extend && shift.group(1).equals("ror")
              ? plain
              : plain.shifted(SHIFTS.get(shift.group(1)));
    } else if (extend) {
      operands.add("#0");
    }
    return variant.exists() ? match(variant.row(), condition, operands) : Optional.empty();
  }

  private static Optional<Found> match(
      Instruction row, Optional<Condition> condition, List<String> texts) {
    List<Spelling.Slot> slots = row.spelling().slots();
    if (slots.size() != texts.size()) {
      return Optional.empty();
    }
    boolean jumps = row.inputs().stream().anyMatch(Port.Destination.class::isInstance);
    List<Operand> operands =
        texts.stream().map(jumps ? ArmOperands::destination : ArmOperands::read).toList();
    Function<Port, Operand> atPort =
        port -> {
          if (port instanceof Port.Explicit explicit) {
            return operands.get(explicit.position());
          }
          if (port instanceof Port.Fixed fixed) {
            return new Operand.Physical(fixed.register());
          }
          return port instanceof Port.Tested
              ? new Operand.Test(condition.orElseThrow())
              : port instanceof Port.InFlag ? Operand.IMPLIED : operands.get(0);
        };
    Found found =
        new Found(
            row,
            row.outputs().stream().map(atPort).toList(),
            row.inputs().stream().map(atPort).toList());
    Predicate<Form> fits =
        form ->
            IntStream.range(0, slots.size())
                .allMatch(at -> fits(operands.get(at), slots.get(at), form.operands().get(at)));
    return Optional.of(found)
        .filter(
            each -> (jumps || row.forms().stream().anyMatch(fits)) && each.hasDistinctResults());
  }

  private static boolean fits(Operand operand, Spelling.Slot slot, Set<Form.Kind> kinds) {
    if (slot instanceof Spelling.Literal literal) {
      return operand.equals(new Operand.Immediate(literal.value()));
    }
    if (operand instanceof Operand.Immediate constant) {
      BigInteger bits = BigInteger.valueOf(constant.value() & 0xffff_ffffL);
      return kinds.stream().anyMatch(kind -> kind.holds(bits, Integer.SIZE));
    }
    return operand instanceof Operand.Memory memory
        ? kinds.contains(ArmKind.MEMORY) && memory.displacement() > -256
        : kinds.contains(ArmKind.REGISTER);
  }

  private static Optional<Found> transfer(Transfer transfer, List<String> operands) {
    if (transfer.movesStackPointer()) {
      return operands.size() == 1
          ? onStack(transfer, ArmOperands.list(operands.get(0)))
          : Optional.empty();
    }
    if (transfer == Transfer.LDM || transfer == Transfer.STM) {
      return operands.size() == 2
          ? words(
              transfer,
              inOrder(ArmOperands.list(operands.get(1))),
              ArmOperands.register(operands.get(0)),
              0)
          : Optional.empty();
    }
    return Optional.of(operands)
        .filter(all -> all.size() == 3)
        .map(all -> ArmOperands.address(all.get(2)))
        .filter(
            at ->
                at.index().isEmpty()
                    && at.displacement() % Transfer.WORD_BYTES == 0
                    && at.displacement() <= 1020)
        .flatMap(
            at ->
                words(
                    transfer,
                    Lists.transform(operands.subList(0, 2), ArmOperands::general),
                    at.base().orElseThrow(),
                    at.displacement()));
  }

  private static Optional<Found> onStack(Transfer transfer, List<String> names) {
    Operand top = ArmRegister.SP.operand();
    if (transfer == Transfer.POP
        && Iterables.getLast(names).equals("pc")
        && !names.contains("lr")) {
      return words(Transfer.POP_RETURN, inOrder(names.subList(0, names.size() - 1)), top, 0);
    }
    return words(
        transfer, inOrder(names), top, transfer.stores() ? -Transfer.WORD_BYTES * names.size() : 0);
  }

  /** The processor would take them in that order anyway. */
  private static List<Operand> inOrder(List<String> names) {
    List<Operand> registers = names.stream().map(ArmOperands::general).toList();
    require(
        Comparators.isInStrictOrder(Operand.registers(registers), Register.IN_ORDER),
        "the registers must be in the order of their numbers");
    return registers;
  }

  private static Optional<Found> words(
      Transfer transfer, List<Operand> registers, Operand base, int displacement) {
    int count = registers.size() + (transfer == Transfer.POP_RETURN ? 1 : 0);
    List<Operand> words =
        IntStream.range(0, count)
            .<Operand>mapToObj(
                at -> Operand.Memory.at(base, displacement + Transfer.WORD_BYTES * at))
            .toList();
    List<Operand> moved = transfer.movesStackPointer() ? List.of(base) : List.of();
    return Optional.of(
            new Found(
                transfer.row(count),
                ImmutableList.copyOf(
                    Iterables.concat(transfer.stores() ? words : registers, moved)),
                ImmutableList.copyOf(
                    Iterables.concat(transfer.stores() ? registers : words, moved))))
        .filter(Found::hasDistinctResults);
  }
}
