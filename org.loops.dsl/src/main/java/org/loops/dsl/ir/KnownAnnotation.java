package org.loops.dsl.ir;

import static org.loops.dsl.ir.KnownAnnotation.Position.ASSIGNMENT;
import static org.loops.dsl.ir.KnownAnnotation.Position.BRANCH;
import static org.loops.dsl.ir.KnownAnnotation.Position.CALL;
import static org.loops.dsl.ir.KnownAnnotation.Position.EXPORT_FUNCTION;
import static org.loops.dsl.ir.KnownAnnotation.Position.FOR_LOOP;
import static org.loops.dsl.ir.KnownAnnotation.Position.FUNCTION;
import static org.loops.dsl.ir.KnownAnnotation.Position.INLINE_ASSIGNMENT;
import static org.loops.dsl.ir.KnownAnnotation.Position.MATCH;
import static org.loops.dsl.ir.KnownAnnotation.Position.OTHER_STATEMENT;
import static org.loops.dsl.ir.KnownAnnotation.Position.OTHER_VARIABLE;
import static org.loops.dsl.ir.KnownAnnotation.Position.QUANTIFIED;
import static org.loops.dsl.ir.KnownAnnotation.Position.REGISTER;
import static org.loops.dsl.ir.KnownAnnotation.Position.RUN_TIME_LOOP;
import static org.loops.dsl.ir.KnownAnnotation.Position.STACK_VARIABLE;
import static org.loops.dsl.ir.KnownAnnotation.Position.WHILE_LOOP;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The registry of the annotations that loopc or Jasmin's own tools act on. The front end checks
 * each use against its row, and the editor and the manual describe it from there.
 */
public enum KnownAnnotation {
  MMX(row("mmx", REGISTER).strict().says("The variable lives in an MMX register.")),
  SPILL_TO_MMX(
      row("spill_to_mmx", REGISTER).strict().says("`#spill` and `[spill]` use an MMX register.")),
  SPILL(row("spill", REGISTER).says("`-auto-spill` takes the variable.")),
  NO_SPILL(
      row("nospill", REGISTER, FUNCTION, EXPORT_FUNCTION)
          .says("`-auto-spill-all` leaves it alone.")),
  OVERLAY(
      row("overlay", STACK_VARIABLE)
          .takes(Form.NAME)
          .strict()
          .says("The variable shares its slot with the others of that name.")),
  MSF(row("msf", REGISTER, STACK_VARIABLE).says("The variable is a misspeculation flag.")),

  INLINE(
      row("inline", CALL, BRANCH, FOR_LOOP)
          .refusedOn(ASSIGNMENT, WHILE_LOOP)
          .says(
              "Inlines a call, unrolls a `for`, or requires an `if` to be decided at compile"
                  + " time.")),
  KEEP(row("keep", ASSIGNMENT, CALL).says("The statement stays even if nothing reads its result.")),
  IN_PLACE(
      row("inplace", ASSIGNMENT)
          .says(
              "The result takes the register of the first operand, if that is not needed"
                  + " afterwards.")),
  ALIGN(row("align", RUN_TIME_LOOP).strict().says("Aligns the start of the loop.")),
  CONSTANT_TIME(
      row("constant_time", QUANTIFIED, FUNCTION, EXPORT_FUNCTION)
          .strict()
          .refusedOn(
              ASSIGNMENT,
              INLINE_ASSIGNMENT,
              CALL,
              BRANCH,
              WHILE_LOOP,
              FOR_LOOP,
              OTHER_STATEMENT,
              REGISTER,
              STACK_VARIABLE,
              OTHER_VARIABLE)
          .says("The quantified loops that are written in it do not stop early.")),

  VECTOR(
      row("vector", Position.RUN_TIME_FOR, QUANTIFIED)
          .strict()
          .refusedOn(WHILE_LOOP, FOR_LOOP, Position.EXTENSION)
          .says("Runs several iterations of the loop at once, in AVX2 registers.")),
  UPDATE_MSF(
      row("update_msf", BRANCH, WHILE_LOOP, FOR_LOOP, QUANTIFIED, MATCH)
          .takes(Form.MSF)
          .says("Each branch of the statement itself updates that misspeculation flag.")),
  STACK_ZERO(
      row("stackzero", EXPORT_FUNCTION)
          .takesOneOf("loop", "loopSCT", "unrolled")
          .strict()
          .refusedOn(FUNCTION)
          .says("Clears the stack before the function returns, as `-stack-zero` does.")),
  STACK_ZERO_SIZE(
      row("stackzerosize", EXPORT_FUNCTION)
          .takes(Form.SIZE)
          .strict()
          .says("The width of the stores that clear the stack.")),
  ZERO_REGISTERS(
      row("zero_registers", EXPORT_FUNCTION)
          .says("Clears the scratch registers and the flags when the function returns.")),
  REQUIRED_ALIGNMENT(
      onFunctions("required_alignment")
          .takes(Form.SIZES)
          .says("Callers align the arguments that it names.")),
  STACK_SIZE(
      onFunctions("stacksize")
          .takes(Form.COUNT)
          .strict()
          .says("It is an error if the stack variables take more bytes.")),
  CALL_DEPTH(
      onFunctions("calldepth")
          .takes(Form.COUNT)
          .strict()
          .says("It is an error if the calls nest deeper.")),

  RETURN_ADDRESS(
      row("returnaddress", FUNCTION)
          .takesOneOf("stack", "reg")
          .strict()
          .refusedOn(EXPORT_FUNCTION)
          .forTool("jasminc")),
  STABLE_CALLING_CONVENTION(
      row("stable_call_conv", FUNCTION).takes(Form.REGISTERS).forTool("jasminc")),
  CALLEE_SAVED(onFunctions("callee_saved").takes(Form.COUNT).forTool("jasminc")),
  STACK_ALIGN(onFunctions("stackalign").takes(Form.SIZE).strict().forTool("jasminc")),
  STACK_ALLOCATION_SIZE(
      onFunctions("stackallocsize").takes(Form.COUNT).strict().forTool("jasminc")),

  CT(
      onFunctions("ct")
          .takes(Form.STRING)
          .says("The function's security type, for `loopc ct` in every mode.")),
  SCT(
      onFunctions("sct")
          .takes(Form.STRING)
          .says("The function's security type, for `loopc ct --sct`.")),
  CONSTRAINTS(
      onFunctions("constraints")
          .takes(Form.STRING)
          .repeatable()
          .says("Orders the level variables of `#[sct]`.")),
  MODIFIES_MSF(
      onFunctions("modmsf")
          .says("`loopc ct --sct` confirms that a call outdates the caller's flags.")),
  KEEPS_MSF(
      onFunctions("nomodmsf")
          .says("`loopc ct --sct` confirms that a call leaves the caller's flags exact.")),
  PUBLIC(
      onVariables("public")
          .says(
              "For `loopc ct`, the parameter or result is public. A local takes nothing else, unless its function declassifies or protects it.")),
  SECRET(
      onVariables("secret")
          .says(
              "For `loopc ct`, the parameter or result is secret. So is whatever a local is given.")),
  TRANSIENT(
      onVariables("transient")
          .says(
              "For `loopc ct`, the parameter or result is transient. So is whatever a local is given, and it takes no secret.")),
  POLYMORPHIC(
      onVariables("poly")
          .takes(Form.ANYTHING)
          .says(
              "For `loopc ct`, the parameter or result has these level variables, or the one in `poly = NAME`.")),
  DECLASSIFY(
      row("declassify", ASSIGNMENT, INLINE_ASSIGNMENT, CALL)
          .says("For `loopc ct`, what the statement assigns is public.")),

  SAFETY(
      onFunctions("safety")
          .takes(Form.ANYTHING)
          .repeatable()
          .says("What `-checksafety` may assume of an export function, and must prove.")),
  BOUNDED(
      row("bounded", RUN_TIME_LOOP)
          .says("`-checksafety` proves that the loop ends by unrolling it.")),
  NO_TERMINATION_CHECK(
      row("no_termination_check", RUN_TIME_LOOP).says("`-checksafety` trusts that the loop ends.")),
  ENSURE_TERMINATION(
      row("ensure_termination", RUN_TIME_LOOP)
          .says("`-checksafety` proves that the loop ends, even under `no_termination_check`.")),

  TEST(
      row("test", Position.PROCEDURE)
          .says("`loopc test` runs the function, and it produces no code."));

  /** What an annotation can stand on. One thing may be several of these. */
  public enum Position {
    REGISTER("a `reg` variable"),
    STACK_VARIABLE("a `stack` variable"),
    OTHER_VARIABLE("any other variable"),
    ASSIGNMENT("an assignment"),
    INLINE_ASSIGNMENT("an assignment to an inline variable"),
    CALL("a call"),
    BRANCH("an `if`"),
    WHILE_LOOP("a `while`"),
    FOR_LOOP("a `for`"),
    RUN_TIME_LOOP("a run-time loop"),
    RUN_TIME_FOR("a run-time `for`"),
    QUANTIFIED("a statement with a quantified loop"),
    MATCH("a statement with a match"),
    /** Any statement that jasminc would refuse, whatever its annotations. */
    EXTENSION("an extension"),
    OTHER_STATEMENT("any other statement"),
    FUNCTION("a function that is not exported"),
    EXPORT_FUNCTION("an export function"),
    PROCEDURE("a function that is not exported and has no parameters or results"),
    /** A param, a global, a namespace, a {@code require} or an {@code exec}. None takes any. */
    OTHER_ITEM("any other item");

    private final String description;

    Position(String description) {
      this.description = description;
    }
  }

  /** What follows the name. */
  public enum Form {
    NOTHING("takes no value", ""),
    COUNT("needs a number", " = N"),
    SIZE("needs a word size, from `u8` to `u256`", " = u64"),
    NAME("needs a name, as in `overlay = scratch`", " = NAME"),
    MSF("needs a `reg u64` variable, as in `update_msf = ms`", " = ms"),
    STRING("needs a string", " = \"...\""),
    CHOICE("needs one of the values ", " = "),
    SIZES(
        "takes a word size for each parameter that it names, as in `{ p = u64 }`",
        " = { p = u64 }"),
    REGISTERS(
        "takes no value, or counts for `reg`, `regx`, `xreg` and `flag`, as in `{ reg = 5, flag }`",
        " = { reg = N }"),
    ANYTHING("", " = { ... }");

    private final String demand;
    private final String sample;

    Form(String demand, String sample) {
      this.demand = demand;
      this.sample = sample;
    }
  }

  /** Collects the fields of one constant. */
  private static final class Row {
    String spelling = "";
    Set<Position> positions = Set.of();
    Set<Position> refused = Set.of();
    Form form = Form.NOTHING;
    List<String> choices = List.of();
    boolean strict;
    boolean repeatable;
    String effect = "";

    Row takes(Form value) {
      form = value;
      return this;
    }

    Row takesOneOf(String... values) {
      choices = List.of(values);
      return takes(Form.CHOICE);
    }

    Row refusedOn(Position... wrong) {
      refused = Set.of(wrong);
      return this;
    }

    Row strict() {
      strict = true;
      return this;
    }

    Row repeatable() {
      repeatable = true;
      return this;
    }

    Row says(String sentence) {
      effect = sentence;
      return this;
    }

    Row forTool(String tool) {
      return says("Only " + tool + " acts on it.");
    }
  }

  private static final Map<String, KnownAnnotation> BY_SPELLING =
      Maps.uniqueIndex(List.of(values()), KnownAnnotation::toString);

  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes a row once its constant has it.
  private final Row row;

  KnownAnnotation(Row row) {
    this.row = row;
  }

  private static Row row(String spelling, Position... positions) {
    Row row = new Row();
    row.spelling = spelling;
    row.positions = Sets.immutableEnumSet(List.of(positions));
    return row;
  }

  private static Row onFunctions(String spelling) {
    return row(spelling, FUNCTION, EXPORT_FUNCTION);
  }

  private static Row onVariables(String spelling) {
    return row(spelling, REGISTER, STACK_VARIABLE, OTHER_VARIABLE);
  }

  public static Optional<KnownAnnotation> spelled(String name) {
    return Optional.ofNullable(BY_SPELLING.get(name));
  }

  public boolean appliesTo(Set<Position> thing) {
    return !Collections.disjoint(row.positions, thing);
  }

  /** Where it does not apply, whether that is an error. It is where jasminc refuses the program. */
  public boolean isRefusedOn(Set<Position> thing) {
    return thing.contains(Position.OTHER_ITEM) || !Collections.disjoint(row.refused, thing);
  }

  /** Whether a wrong value or a second use is an error. It is where jasminc refuses the program. */
  public boolean isStrictOn(Set<Position> thing) {
    return row.strict || (row.form == Form.MSF && thing.contains(Position.EXTENSION));
  }

  public boolean isRepeatable() {
    return row.repeatable;
  }

  public Form form() {
    return row.form;
  }

  /** The values that it takes, if its form is a choice. */
  public List<String> choices() {
    return row.choices;
  }

  public boolean takes(Annotations.Value value) {
    return switch (row.form) {
      case NOTHING -> value instanceof Annotations.Present;
      case COUNT -> value instanceof Annotations.Count;
      case SIZE -> value instanceof Annotations.Size;
      case NAME, STRING -> value instanceof Annotations.Text;
      case MSF -> value instanceof Annotations.Reference;
      case CHOICE -> value instanceof Annotations.Text text && row.choices.contains(text.value());
      case SIZES ->
          value instanceof Annotations.Group sizes
              && sizes.members().all().stream()
                  .allMatch(each -> each.value() instanceof Annotations.Size);
      case REGISTERS ->
          value instanceof Annotations.Present
              || (value instanceof Annotations.Group counts
                  && counts.members().all().stream().allMatch(KnownAnnotation::countsRegisters));
      case ANYTHING -> true;
    };
  }

  private static boolean countsRegisters(Annotations.Annotation member) {
    return member.name().matches("reg|regx|xreg|flag")
        && (member.value() instanceof Annotations.Present
            || member.value() instanceof Annotations.Count);
  }

  /** Completes a sentence that starts with its name. */
  public String demand() {
    return row.form.demand
        + row.choices.stream().map(each -> "`" + each + "`").collect(Collectors.joining(", "));
  }

  /** As in {@code stacksize = N}. */
  public String sample() {
    return row.spelling + row.form.sample + row.choices.stream().findFirst().orElse("");
  }

  /** Where it applies, in words. */
  public String where() {
    return either(row.positions)
        .replace(" or " + INLINE_ASSIGNMENT.description, "")
        .replace(either(List.of(FUNCTION, EXPORT_FUNCTION)), "a function")
        .replace(either(List.of(REGISTER, STACK_VARIABLE, OTHER_VARIABLE)), "a variable");
  }

  private static String either(Collection<Position> positions) {
    return positions.stream().map(each -> each.description).collect(Collectors.joining(" or "));
  }

  public String effect() {
    return row.effect;
  }

  @Override
  public String toString() {
    return row.spelling;
  }
}
