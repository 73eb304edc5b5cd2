package org.loops.dsl.frontend;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Resolution;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.Cast;
import org.loops.dsl.syntax.ast.IntrinsicCall;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.x86.isa.InstructionSet;

/** What follows a {@code #} and takes arguments: an instruction of the table, or a primitive. */
final class IntrinsicReader {
  private final Walk walk;
  private final Map<String, Resolution> resolved = new HashMap<>();

  IntrinsicReader(Walk walk) {
    this.walk = walk;
  }

  /** {@code widening} is the cast in {@code (64u)#POPCNT_32(x)}. */
  void operation(
      Targets targets,
      IntrinsicCall call,
      Optional<Cast> widening,
      Site site,
      List<Statement> out) {
    Optional<PrimitiveReader.Use> primitive = PrimitiveReader.Use.of(call.getName().getText());
    if (primitive.isPresent()) {
      if (widening.isPresent()) {
        throw walk.refusal(
            Code.TYPE_MISMATCH,
            widening.get(),
            "the result of %s cannot be cast in place".formatted(nameOf(call)));
      }
      new PrimitiveReader(walk, call, site, out).add(primitive.get(), targets);
      return;
    }
    Operator.Intrinsic operator = resolve(call, widening.isPresent());
    Instruction row = operator.instruction();
    walk.index.intrinsic(walk.span(call.getName()), row);
    if (widening.isPresent()) {
      operator = widened(row, widening.get());
    } else if (operator.widenedTo().isEmpty() && isMaskInWideWord(row, targets)) {
      Span whole = walk.span(call);
      walk.older.add(
          OlderSpellings.Kind.WIDE_MASK,
          whole,
          "(64u)#" + row.name(),
          new Fix.Edit(new Span(whole.file(), whole.start(), whole.start()), "(64u)"));
      operator = new Operator.Intrinsic(row, OptionalInt.of(Long.SIZE));
    }
    List<Expr> inputs =
        arguments(call, row.inputs().stream().map(IntrinsicReader::typeOf).toList());
    List<Type> results = new ArrayList<>();
    List<Flag> flags = new ArrayList<>();
    List<Register> registers = new ArrayList<>();
    for (Port port : row.outputs()) {
      if (port instanceof Port.InFlag output) {
        flags.add(output.flag());
      } else {
        results.add(Type.Word.of(operator.widenedTo().orElse(port.bits())));
        if (port instanceof Port.Fixed fixed) {
          registers.add(fixed.register());
        }
      }
    }
    add(targets, operator, inputs, new Results(flags, results, registers, nameOf(call)), site, out);
  }

  private static boolean isMaskInWideWord(Instruction row, Targets targets) {
    return row.family().equals("MOVEMASK")
        && targets.places().size() == 1
        && targets.places().get(0) instanceof Place.Named target
        && target.type().equals(Type.Word.U64);
  }

  /**
   * What an operation gives: its flags, which come first, and then its other results.
   *
   * @param registers where those are, if the instruction has no choice
   */
  record Results(List<Flag> flags, List<Type> others, List<Register> registers, String source) {}

  void add(
      Targets targets,
      Operator operator,
      List<Expr> inputs,
      Results results,
      Site site,
      List<Statement> out) {
    if (targets.flags().isEmpty()) {
      List<Type> all = new ArrayList<>(Collections.nCopies(results.flags().size(), Type.BOOL));
      all.addAll(results.others());
      out.add(
          new Statement.Operation(
              targets.receiving(all, results.source(), site, walk), operator, inputs, site));
      return;
    }
    NamedFlags named = new NamedFlags(walk, targets.flags().get(), results, site);
    List<Place> places = new ArrayList<>();
    results.flags().forEach(flag -> places.add(named.receiver(flag, site.span())));
    places.addAll(
        named
            .withRegisters(targets, site)
            .receiving(results.others(), results.source(), site, walk));
    out.add(new Statement.Operation(List.copyOf(places), operator, inputs, site));
    out.addAll(named.combinations());
  }

  List<Expr> arguments(IntrinsicCall call, List<Type> types) {
    requireArguments(call, types.size());
    List<Expr> inputs = new ArrayList<>(types.size());
    for (int at = 0; at < types.size(); at++) {
      inputs.add(walk.expressions.as(types.get(at), call.getArguments().get(at)));
    }
    return List.copyOf(inputs);
  }

  void requireArguments(IntrinsicCall call, int count) {
    if (call.getArguments().size() != count) {
      throw new Refusal(
          CallReader.wrongCount(nameOf(call), count, call.getArguments().size(), walk.span(call)));
    }
  }

  static String nameOf(IntrinsicCall call) {
    return "`#" + call.getName().getText() + "`";
  }

  private static Type typeOf(Port port) {
    return port.isBool() ? Type.BOOL : Type.Word.of(port.bits());
  }

  private Operator.Intrinsic resolve(IntrinsicCall call, boolean underCast) {
    Name name = call.getName();
    Resolution resolution = resolved.computeIfAbsent(name.getText(), InstructionSet::resolve);
    if (resolution instanceof Resolution.Found found) {
      return new Operator.Intrinsic(found.row());
    }
    if (resolution instanceof Resolution.Renamed renamed) {
      Span written =
          new Span(walk.span(call).file(), walk.span(call).start(), walk.span(name).end());
      walk.older.replace(
          OlderSpellings.Kind.INTRINSIC_NAME,
          written,
          underCast ? "#" + renamed.row().name() : renamed.replacement());
      return new Operator.Intrinsic(renamed.row(), renamed.widenedTo());
    }
    if (resolution instanceof Resolution.WrongSize wrong) {
      String sizes =
          wrong.family().rows().stream()
              .map(row -> "`#" + row.name() + "`")
              .collect(Collectors.joining(", "));
      throw new Refusal(
          walk.error(
                  Code.UNKNOWN_INTRINSIC,
                  name,
                  "`#%s` does not come in this size".formatted(wrong.family().name()))
              .cure("there is " + sizes));
    }

    Diagnostic error =
        walk.error(Code.UNKNOWN_INTRINSIC, name, "there is no intrinsic " + nameOf(call));
    throw new Refusal(walk.nearMiss.suggest(error, name.getText(), IntrinsicReader::names));
  }

  private static Stream<String> names() {
    return Stream.of(
            PrimitiveReader.Use.names(),
            InstructionSet.families().stream().map(Family::name),
            InstructionSet.all().stream().map(Instruction::name))
        .flatMap(names -> names);
  }

  private Operator.Intrinsic widened(Instruction row, Cast cast) {
    List<Port> words = row.outputs().stream().filter(port -> !port.isBool()).toList();
    if (!cast.getTarget().endsWith("u") || words.size() != 1) {
      throw walk.refusal(
          Code.TYPE_MISMATCH,
          cast,
          "a cast on an intrinsic can only extend its one result with zeros");
    }
    int own = words.get(0).bits();
    int wanted = Types.sized(cast.getTarget()).bits();
    if (wanted == own) {
      return new Operator.Intrinsic(row);
    }
    if (wanted < own) {
      throw new Refusal(
          walk.error(
                  Code.TYPE_MISMATCH,
                  cast,
                  "a cast on an intrinsic can only widen, but `#%s` gives `u%d`"
                      .formatted(row.name(), own))
              .cure("drop the cast: a narrower variable takes the low bits"));
    }
    if (!row.is(Instruction.Trait.CLEARS_UPPER_BITS)
        || (own <= Long.SIZE) != (wanted <= Long.SIZE)) {
      throw new Refusal(
          walk.error(
                  Code.TYPE_MISMATCH,
                  cast,
                  "`#%s` does not extend its result to %d bits".formatted(row.name(), wanted))
              .cure("assign the result to a `u%d`, and cast that".formatted(own)));
    }
    return new Operator.Intrinsic(row, OptionalInt.of(wanted));
  }
}
