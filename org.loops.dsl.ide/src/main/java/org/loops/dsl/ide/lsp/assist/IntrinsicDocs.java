package org.loops.dsl.ide.lsp.assist;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Resolution;
import org.loops.dsl.arch.Target;

/** Puts what may follow a {@code #} into words: a row of the instruction table, or a primitive. */
public final class IntrinsicDocs {
  /** An operation of the language itself, with a line that shows it in use. */
  public record Primitive(String usage, String summary) {
    String name() {
      return usage.substring(usage.indexOf('#') + 1, usage.lastIndexOf('('));
    }
  }

  static final List<Primitive> PRIMITIVES =
      List.of(
          new Primitive("cf, r = #adc(a, b, cf)", "Adds with a carry in and a carry out."),
          new Primitive("cf, r = #sbb(a, b, cf)", "Subtracts with a borrow in and a borrow out."),
          new Primitive("high, low = #mulu(a, b)", "Gives both halves of the unsigned product."),
          new Primitive("?{}, r = #set0()", "Clears a register, and may change the flags."),
          new Primitive("a, b = #swap(a, b)", "Exchanges two words or arrays."),
          new Primitive("to = #copy(from)", "Copies an array."),
          new Primitive("() = #spill(variables)", "Saves registers to slots of their own."),
          new Primitive("() = #unspill(variables)", "Loads what #spill has saved."),
          new Primitive("a = #randombytes(a)", "Fills an array with random bytes."),
          new Primitive("#declassify(x)", "Marks a value as public. It makes no code."),
          new Primitive("msf = #init_msf()", "Stops speculation and starts an msf."),
          new Primitive("msf = #update_msf(condition, msf)", "Carries the msf into a branch."),
          new Primitive("to = #mov_msf(msf)", "Copies an msf."),
          new Primitive("x = #protect(x, msf)", "Masks a word under misspeculation."),
          new Primitive("p = #protect_ptr(p, msf)", "Masks a pointer under misspeculation."),
          new Primitive(
              "#bits_msb(item:width) = source",
              "Matches or builds bit segments, the most significant first."),
          new Primitive(
              "#bits_lsb(item:width) = source",
              "Matches or builds bit segments, the least significant first."));

  private IntrinsicDocs() {}

  /** The name may have a size, as {@code set0_256} does. */
  public static Optional<Primitive> primitive(String name) {
    String unsized = name.replaceFirst("_\\d+$", "");
    return PRIMITIVES.stream().filter(each -> each.name().equals(unsized)).findFirst();
  }

  public static Optional<Instruction> row(String name, Target target) {
    Resolution resolution = target.resolve(name);
    if (resolution instanceof Resolution.Renamed older) {
      return Optional.of(older.row());
    }
    return resolution instanceof Resolution.Found found
        ? Optional.of(found.row())
        : Optional.empty();
  }

  public static String summary(Instruction row) {
    return row.family() + " " + row.description() + ".";
  }

  /** As in {@code #NAME(u64, u64) -> u64}. A result in a flag has that flag's name. */
  public static String signature(Instruction row) {
    String results =
        row.outputs().stream().map(IntrinsicDocs::type).collect(Collectors.joining(", "));
    return row.inputs().stream()
            .map(IntrinsicDocs::type)
            .collect(Collectors.joining(", ", "#" + row.name() + "(", ")"))
        + (results.isEmpty() ? "" : " -> " + results);
  }

  /** In Markdown: where each operand may be, the flags, and the processor extension. */
  public static String operands(Instruction row) {
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < row.inputs().size(); index++) {
      Port port = row.inputs().get(index);
      text.append("- argument %d: `%s`, %s\n".formatted(index + 1, type(port), place(port, row)));
    }
    for (int index = 0; index < row.outputs().size(); index++) {
      Port port = row.outputs().get(index);
      int tied = row.inputTiedTo(index);
      if (!port.isBool()) {
        String place = tied >= 0 ? "in place of argument " + (tied + 1) : place(port, row);
        text.append("- result: `%s`, %s\n".formatted(type(port), place));
      }
    }
    String flags =
        row.flagsWritten().stream()
            .sorted(Flag.IN_ORDER)
            .map(Flag::name)
            .collect(Collectors.joining(", "));
    return text
        + "- flags written: %s\n- needs %s"
            .formatted(flags.isEmpty() ? "none" : flags, row.feature());
  }

  private static String type(Port port) {
    if (port instanceof Port.InFlag flag) {
      return flag.flag().name();
    }
    return port.isBool() ? "bool" : "u" + port.bits();
  }

  static String place(Port port, Instruction row) {
    Optional<String> fixed =
        row.registerOf(port).map(register -> "in `" + register.nameFor(port.bits()) + "`");
    if (port instanceof Port.Explicit explicit) {
      return row.forms().stream()
          .flatMap(form -> form.operands().get(explicit.position()).stream())
          .map(kind -> fixed.filter(unused -> kind.bank().isPresent()).orElse(place(kind)))
          .distinct()
          .collect(Collectors.joining(" or "));
    }
    return fixed.orElse(port instanceof Port.Address ? "an address" : "in the flags");
  }

  private static String place(Form.Kind kind) {
    if (kind.bank().isEmpty()) {
      return kind.isMemory() ? "memory" : "a constant";
    }
    return (kind.bank().get() == Bank.MMX ? "an " : "a ") + kind.description();
  }
}
