package org.loops.dsl.x86.read;

import static org.loops.dsl.machine.read.Lexemes.DIGITS;
import static org.loops.dsl.machine.read.Lexemes.NAME;
import static org.loops.dsl.machine.read.Lexemes.number;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.read.Lexemes;
import org.loops.dsl.machine.read.Unreadable;
import org.loops.dsl.x86.isa.X86Register;

/**
 * Reads one operand, in the syntax of AT&amp;T or of Intel. Nothing is computed but a sign.
 * Trusted.
 */
final class OperandReader {
  private static final Pattern SYMBOL = Pattern.compile(NAME + "(?:@PLT)?");
  private static final Pattern PADDED = Pattern.compile("\\s*([-+*,()\\[\\]])\\s*");
  private static final String OFFSET = "(?<offset>[-+]" + DIGITS + ")?";
  private static final String RELATIVE = "(?<symbol>" + NAME + ")" + OFFSET;
  private static final String WIDTH = "(?:(?<width>[a-z]+)\\s+ptr)?";

  private static final Pattern ATT_RELATIVE = Pattern.compile(RELATIVE + "\\(%rip\\)");
  private static final Pattern ATT_ADDRESS =
      Pattern.compile(
          "(?<offset>-?"
              + DIGITS
              + ")?\\((?:%(?<base>\\w+))?(?:,%(?<index>\\w+)(?:,(?<scale>[1248]))?)?\\)");
  private static final Pattern INTEL_RELATIVE =
      Pattern.compile(WIDTH + "\\[rip\\+" + RELATIVE + "]");
  private static final Pattern INTEL_ADDRESS =
      Pattern.compile(
          WIDTH
              + "\\[(?:(?<base>r\\w++)(?:\\+(?=r)|(?=[-+\\]])))?(?:(?<index>r\\w++)(?:\\*(?<scale>[1248]))?)?"
              + OFFSET
              + "]");

  private static final Map<String, Integer> WIDTHS =
      Map.of("byte", 8, "word", 16, "dword", 32, "qword", 64, "xmmword", 128, "ymmword", 256);
  private static final Map<String, Written.InRegister> REGISTERS = registers();

  private OperandReader() {}

  private static Map<String, Written.InRegister> registers() {
    Map<String, Written.InRegister> all = new HashMap<>();
    for (X86Register register : X86Register.values()) {
      String name = register.name().toLowerCase(Locale.ROOT);
      String stem = name.substring(1);
      Map<String, Integer> names =
          switch (register.bank()) {
            case MMX -> Map.of(name, 64);
            case VECTOR -> Map.of(name, 128, "y" + stem, 256);
            case GENERAL ->
                Character.isDigit(stem.charAt(0))
                    ? Map.of(name, 64, name + "d", 32, name + "w", 16, name + "b", 8)
                    : Map.of(name, 64, "e" + stem, 32, stem, 16, stem.replace("x", "") + "l", 8);
          };
      names.forEach((each, bits) -> all.put(each, new Written.InRegister(register, bits)));
    }
    return Map.copyOf(all);
  }

  static Written read(String text, boolean intel) {
    Written register =
        intel || text.startsWith("%") ? REGISTERS.get(text.substring(intel ? 0 : 1)) : null;
    if (register != null) {
      return register;
    }
    if (intel ? Lexemes.isNumber(text) : text.startsWith("$")) {
      return new Written.Constant(number(text.substring(intel ? 0 : 1)));
    }
    String tight =
        text.contains(" ") || text.contains("\t") ? PADDED.matcher(text).replaceAll("$1") : text;
    Matcher address = (intel ? INTEL_ADDRESS : ATT_ADDRESS).matcher(tight);
    if (address.matches()) {
      return new Written.InMemory(address(address), intel ? width(address) : 0);
    }
    Matcher relative = (intel ? INTEL_RELATIVE : ATT_RELATIVE).matcher(tight);
    if (relative.matches()) {
      Optional<String> symbol = Optional.of(relative.group("symbol"));
      return new Written.InMemory(
          new Operand.Memory(Optional.empty(), Optional.empty(), 1, offset(relative), symbol),
          intel ? width(relative) : 0);
    }
    if (SYMBOL.matcher(text).matches()) {
      return new Written.Name(text);
    }
    throw Unreadable.operand(text);
  }

  private static Operand.Memory address(Matcher parts) {
    Optional<Operand> base = Optional.ofNullable(parts.group("base")).map(OperandReader::pointer);
    Optional<Operand> index = Optional.ofNullable(parts.group("index")).map(OperandReader::pointer);
    if (base.isEmpty() && index.isEmpty()) {
      throw new Unreadable("an address needs a register");
    }
    if (index.equals(Optional.of(new Operand.Physical(X86Register.RSP)))) {
      throw new Unreadable("the stack pointer cannot be an index");
    }
    int scale = parts.group("scale") == null ? 1 : Integer.parseInt(parts.group("scale"));
    return new Operand.Memory(base, index, scale, offset(parts), Optional.empty());
  }

  private static Operand pointer(String name) {
    Written.InRegister found = REGISTERS.get(name);
    if (found == null || found.register().bank() != Bank.GENERAL || found.bits() != Long.SIZE) {
      throw new Unreadable("`%s` cannot be part of an address here".formatted(name));
    }
    return new Operand.Physical(found.register());
  }

  private static int offset(Matcher parts) {
    String text = parts.group("offset");
    BigInteger offset = text == null ? BigInteger.ZERO : number(text.replace("+", ""));
    if (offset.bitLength() >= Integer.SIZE) {
      throw new Unreadable("the displacement `%s` has more than 32 bits".formatted(text));
    }
    return offset.intValue();
  }

  private static int width(Matcher parts) {
    String word = parts.group("width");
    if (word != null && !WIDTHS.containsKey(word)) {
      throw new Unreadable("`%s` is no width of an operand".formatted(word));
    }
    return word == null ? 0 : WIDTHS.get(word);
  }
}
