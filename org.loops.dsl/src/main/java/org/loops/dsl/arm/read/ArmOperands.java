package org.loops.dsl.arm.read;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arm.isa.ArmCondition;
import org.loops.dsl.arm.isa.ArmRegister;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.read.Lexemes;
import org.loops.dsl.machine.read.Unreadable;

/** Reads one operand. The program counter is none, and no address is written back. Trusted. */
final class ArmOperands {
  private static final Pattern ADDRESS =
      Pattern.compile(
          "\\[(?<base>\\w+)(?:, ?#(?<offset>[-\\w]+)|, ?(?<index>\\w+)(?:, ?lsl #(?<shift>[0-3]))?)?]");
  private static final Pattern SYMBOL = Pattern.compile(Lexemes.NAME);
  private static final Map<String, ArmRegister> REGISTERS = byName(ArmRegister.values());
  private static final Map<String, ArmCondition> CONDITIONS = byName(ArmCondition.values());

  private ArmOperands() {}

  static <T extends Enum<T>> Map<String, T> byName(T[] values) {
    return Maps.uniqueIndex(List.of(values), each -> each.name().toLowerCase(Locale.ROOT));
  }

  static Optional<Condition> condition(String name) {
    return Optional.ofNullable(CONDITIONS.get(name));
  }

  /** A register, an address, or a constant without a sign. */
  static Operand read(String text) {
    if (text.startsWith("[")) {
      return address(text);
    }
    return text.startsWith("#")
        ? new Operand.Immediate(Lexemes.number(text.substring(1), 0, 0xffff_ffffL))
        : register(text);
  }

  static Operand register(String name) {
    if (!REGISTERS.containsKey(name)) {
      throw Unreadable.operand(name);
    }
    return REGISTERS.get(name).operand();
  }

  /** Any register but the stack pointer, which few encodings take. */
  static Operand general(String name) {
    Unreadable.require(!name.equals("sp"), "the stack pointer cannot stand here");
    return register(name);
  }

  static Operand destination(String name) {
    Unreadable.require(SYMBOL.matcher(name).matches(), "`" + name + "` is no label");
    return new Operand.Callee(name);
  }

  static Operand.Memory address(String text) {
    Matcher parts = ADDRESS.matcher(text);
    if (!parts.matches()) {
      throw Unreadable.operand(text);
    }
    Operand base = register(parts.group("base"));
    if (parts.group("index") != null) {
      int scale = 1 << Integer.parseInt(Objects.requireNonNullElse(parts.group("shift"), "0"));
      return Operand.Memory.indexed(Optional.of(base), general(parts.group("index")), scale, 0);
    }
    String offset = Objects.requireNonNullElse(parts.group("offset"), "0");
    return Operand.Memory.at(base, Lexemes.number(offset, -1020, 4095));
  }

  /** The names in a pair of braces. */
  static List<String> list(String text) {
    if (!text.startsWith("{") || !text.endsWith("}")) {
      throw Unreadable.operand(text);
    }
    return Splitter.on(',').trimResults().splitToList(text.substring(1, text.length() - 1));
  }
}
