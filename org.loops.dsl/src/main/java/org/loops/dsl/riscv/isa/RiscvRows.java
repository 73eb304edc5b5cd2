package org.loops.dsl.riscv.isa;

import com.google.common.collect.Iterables;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.RowBuilder;
import org.loops.dsl.arch.Timing;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/** The table of RV32IM, under the names of jasminc's intrinsics. */
public final class RiscvRows {
  public static final Instruction ADD = commuting("ADD", "adds").means(Term::add);
  public static final Instruction SUB = binary("SUB", "subtracts").means(Term::subtract);
  public static final Instruction AND = commuting("AND", "is bitwise and").means(Term::and);
  public static final Instruction OR = commuting("OR", "is bitwise or").means(Term::or);
  public static final Instruction XOR =
      commuting("XOR", "is bitwise exclusive or").means(Term::xor);
  public static final Instruction SLT =
      binary("SLT", "gives 1 if the first is less, as signed words")
          .means((x, y) -> x.lessThan(y, true));
  public static final Instruction SLTU =
      binary("SLTU", "gives 1 if the first is less").means((x, y) -> x.lessThan(y, false));
  public static final Instruction SLL = shift("SLL", "shifts left", Op.SHIFT_LEFT);
  public static final Instruction SRL = shift("SRL", "shifts right", Op.SHIFT_RIGHT);
  public static final Instruction SRA =
      shift("SRA", "shifts right, and keeps the sign", Op.SIGNED_SHIFT_RIGHT);

  public static final Instruction ADDI = withConstant(ADD, "ADDI");
  public static final Instruction ANDI = withConstant(AND, "ANDI");
  public static final Instruction ORI = withConstant(OR, "ORI");
  public static final Instruction XORI = withConstant(XOR, "XORI");
  public static final Instruction SLTI = withConstant(SLT, "SLTI");
  public static final Instruction SLTIU = withConstant(SLTU, "SLTIU");
  public static final Instruction SLLI = withConstant(SLL, "SLLI");
  public static final Instruction SRLI = withConstant(SRL, "SRLI");
  public static final Instruction SRAI = withConstant(SRA, "SRAI");

  public static final Instruction MUL =
      commuting("MUL", "gives the low half of a product")
          .needs(RiscvFeature.M)
          .means(Term::multiply);
  public static final Instruction MULH = highProduct("MULH", "signed words", true, true);
  public static final Instruction MULHU = highProduct("MULHU", "unsigned words", false, false);
  public static final Instruction MULHSU =
      highProduct("MULHSU", "a signed and an unsigned word", true, false);
  public static final Instruction DIV = quotient("DIV", "divides signed words", true);
  public static final Instruction DIVU = quotient("DIVU", "divides", false);
  public static final Instruction REM =
      division("REM", "gives the remainder of signed words").means((x, y) -> x.remainder(y, true));
  public static final Instruction REMU =
      division("REMU", "gives the remainder").means((x, y) -> x.remainder(y, false));

  public static final Instruction MV =
      result("MV", "copies a register").source().means((x, y) -> x);
  public static final Instruction NEG =
      result("NEG", "negates").source().means((x, y) -> x.negate());
  public static final Instruction NOT =
      result("NOT", "inverts each bit").source().means((x, y) -> x.not());
  public static final Instruction LI =
      result("LI", "loads a constant")
          .in(Integer.SIZE, RiscvKind.WIDE_IMMEDIATE)
          .means((x, y) -> x);
  public static final Instruction LA =
      result("LA", "computes an address").written("lla").address().means((x, y) -> x);

  /** Without a size, {@code #LOAD} is the first of these and {@code #STORE} the first of those. */
  private static final List<Instruction> LOADS =
      List.of(
          load("lb", 8, true),
          load("lbu", 8, false),
          load("lh", 16, true),
          load("lhu", 16, false),
          load("lw", 32, true));

  private static final List<Instruction> STORES =
      List.of(store("sw", 32), store("sh", 16), store("sb", 8));

  private static final Port LINK = new Port.Fixed(RiscvRegister.RA, Integer.SIZE);

  public static final Instruction JUMP = control().destination().transfer("J", "j", "jumps");
  public static final Instruction BRANCH =
      control()
          .in(new Port.Tested())
          .in(0, Integer.SIZE, RiscvKind.REGISTER, RiscvKind.ZERO)
          .in(1, Integer.SIZE, RiscvKind.REGISTER, RiscvKind.ZERO)
          .destination()
          .transfer("B", "b", "jumps if the condition holds");
  public static final Instruction CALL =
      control().out(LINK).destination().transfer("CALL", "call", "calls a function");
  public static final Instruction RET =
      control().in(LINK).transfer("RET", "ret", "returns to the caller");

  /** Only the compiler writes these, and no {@code #name} reaches them. */
  public static final List<Instruction> INTERNAL = List.of(JUMP, BRANCH, CALL, RET);

  static final List<Family> FAMILIES =
      Stream.concat(
              Stream.of(
                      ADD, SUB, AND, OR, XOR, SLT, SLTU, SLL, SRL, SRA, ADDI, ANDI, ORI, XORI, SLTI,
                      SLTIU, SLLI, SRLI, SRAI, MUL, MULH, MULHU, MULHSU, DIV, DIVU, REM, REMU, MV,
                      NEG, NOT, LI, LA)
                  .map(List::of),
              Stream.of(LOADS, STORES))
          .map(rows -> new Family(rows.get(0).family(), rows.get(0).description(), () -> rows))
          .sorted(Comparator.comparing(Family::name))
          .toList();

  private RiscvRows() {}

  /** The load that extends so many bits, with their sign or with zeros. */
  public static Instruction load(int bits, boolean signed) {
    return named(LOADS, "LOAD_" + (signed || bits == Integer.SIZE ? "s" : "u") + bits);
  }

  private static Instruction load(String mnemonic, int bits, boolean signed) {
    return result("LOAD", "loads a word, and extends it")
        .sized((signed ? "s" : "u") + bits)
        .written(mnemonic)
        .in(bits, RiscvKind.MEMORY)
        .means((x, y) -> x.resize(Integer.SIZE, signed));
  }

  public static Instruction store(int bits) {
    return named(STORES, "STORE_" + bits);
  }

  private static Instruction store(String mnemonic, int bits) {
    return new RiscvRow("STORE", "stores the low bits of a register")
        .sized(String.valueOf(bits))
        .written(mnemonic)
        .source(bits)
        .out(bits, RiscvKind.MEMORY)
        .means((x, y) -> x);
  }

  private static Instruction named(List<Instruction> rows, String name) {
    return Iterables.find(rows, row -> row.name().equals(name));
  }

  private static RowBuilder control() {
    return new RowBuilder(Integer.SIZE, RiscvFeature.I);
  }

  private static RiscvRow result(String name, String description) {
    return new RiscvRow(name, description).out();
  }

  private static RiscvRow binary(String name, String description) {
    return result(name, description).source().source();
  }

  private static RiscvRow commuting(String name, String description) {
    return binary(name, description).is(Trait.COMMUTATIVE);
  }

  private static Instruction shift(String name, String description, Op op) {
    return result(name, description)
        .source()
        .source(Byte.SIZE)
        .means((x, y) -> x.apply(op, y.and(31)));
  }

  private static Instruction withConstant(Instruction row, String name) {
    int bits = row.inputs().get(1).bits();
    return result(name, row.description() + ", with a constant")
        .source()
        .in(bits, bits == Byte.SIZE ? RiscvKind.COUNT : RiscvKind.IMMEDIATE)
        .means((x, y) -> row.meaning().of(List.of(x, y)).results().get(0).value());
  }

  private static Instruction highProduct(
      String name, String factors, boolean first, boolean second) {
    return binary(name, "gives the high half of the product of " + factors)
        .needs(RiscvFeature.M)
        .means(
            (x, y) ->
                x.resize(Long.SIZE, first)
                    .multiply(y.resize(Long.SIZE, second))
                    .lane(Integer.SIZE, 1));
  }

  private static RiscvRow division(String name, String description) {
    return binary(name, description).needs(RiscvFeature.M).timed(Timing.DEPENDENT);
  }

  /** No division traps. */
  private static Instruction quotient(String name, String description, boolean signed) {
    return division(name, description)
        .means(
            (x, y) ->
                y.equalTo(0)
                    .select(
                        Term.constant(Riscv.TARGET.quotientByZero(), x.bits()),
                        x.divide(y, signed)));
  }
}
