package org.loops.dsl.frontend.operations;

import com.google.common.collect.Streams;
import java.util.ArrayList;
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
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.OlderSpellings;
import org.loops.dsl.frontend.expressions.Conversions;
import org.loops.dsl.frontend.expressions.LiteralReader;
import org.loops.dsl.frontend.operations.OperationBuilder.Results;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.Cast;
import org.loops.dsl.syntax.ast.IntrinsicCall;
import org.loops.dsl.syntax.ast.Name;

/** What follows a {@code #} and takes arguments: an instruction of the table, or a primitive. */
public final class IntrinsicReader {
  private final Context context;
  private final OperationBuilder operations;
  private final Map<String, Resolution> resolved = new HashMap<>();

  public IntrinsicReader(Context context, OperationBuilder operations) {
    this.context = context;
    this.operations = operations;
  }

  /** {@code widening} is the cast in {@code (64u)#NAME(x)}. */
  public void operation(
      Targets targets,
      IntrinsicCall call,
      Optional<Cast> widening,
      Site site,
      List<Statement> out) {
    Optional<PrimitiveReader.Use> primitive = PrimitiveReader.Use.of(call.getName().getText());
    if (primitive.isPresent()) {
      if (widening.isPresent()) {
        String message =
            "the result of %s cannot be cast in place".formatted(OperationBuilder.nameOf(call));
        throw context.refusal(Code.TYPE_MISMATCH, widening.get(), message);
      }
      new PrimitiveReader(context, operations, call, site, out).add(primitive.get(), targets);
      return;
    }
    Operator.Intrinsic operator = resolve(call, widening.isPresent());
    Instruction row = operator.instruction();
    context.index.intrinsic(context.span(call.getName()), row);
    if (row.is(Instruction.Trait.NOT_IN_JASMIN) && context.strict) {
      String message = "`#%s` is not plain Jasmin, which `--strict` asks for".formatted(row.name());
      context.report(context.error(Code.NOT_PLAIN_JASMIN, call.getName(), message));
    }
    if (widening.isPresent()) {
      operator = widened(row, widening.get());
    } else if (operator.widenedTo().isEmpty() && hasOlderWidth(row, targets)) {
      Span whole = context.span(call);
      String cast = Conversions.cast(context.pointer, false);
      context.older.add(
          OlderSpellings.Kind.WIDE_RESULT,
          whole,
          cast + "#" + row.name(),
          new Fix.Edit(whole.between(whole.start(), whole.start()), cast));
      operator = new Operator.Intrinsic(row, OptionalInt.of(context.pointer.bits()));
    }
    List<Expr> inputs =
        operations.arguments(call, row.inputs().stream().map(IntrinsicReader::typeOf).toList());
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
    String name = OperationBuilder.nameOf(call);
    List<Flag> written = row.flagsWritten().stream().sorted(Flag.IN_ORDER).toList();
    boolean mayReceiveAll =
        targets.flags().isPresent() || targets.places().size() == written.size() + results.size();
    if (written.size() > flags.size() && mayReceiveAll) {
      List<Statement> whole = new ArrayList<>();
      operations.add(
          targets, operator, inputs, new Results(written, results, registers, name), site, whole);
      addWithUndefinedFlags((Statement.Operation) whole.get(0), written, flags, targets, out);
      out.addAll(whole.subList(1, whole.size()));
    } else {
      operations.add(
          targets, operator, inputs, new Results(flags, results, registers, name), site, out);
    }
  }

  /**
   * After release 2026.03, Jasmin counts the flags that an instruction leaves undefined among its
   * results. The row does not, so a variable that receives one merely loses its value.
   */
  private void addWithUndefinedFlags(
      Statement.Operation whole,
      List<Flag> written,
      List<Flag> given,
      Targets targets,
      List<Statement> out) {
    Site site = whole.site();
    List<Place> kept = new ArrayList<>();
    List<Place.Var> undefined = new ArrayList<>();
    for (int at = 0; at < whole.targets().size(); at++) {
      Place place = whole.targets().get(at);
      if (at >= written.size() || given.contains(written.get(at))) {
        undefined.removeIf(earlier -> place.mentions(earlier.variable()));
        kept.add(place);
      } else if (place instanceof Place.Var bool) {
        undefined.add(bool);
      }
    }
    if (targets.flags().isEmpty() || !undefined.isEmpty()) {
      context.extension(site.span(), "a place for a flag that is left undefined");
      context.transcriber.liberty(site.span());
    }
    out.add(whole.with(kept, whole.inputs()));
    undefined.forEach(bool -> out.add(new Statement.Reset(bool, site.bare())));
  }

  private boolean hasOlderWidth(Instruction row, Targets targets) {
    return row.is(Instruction.Trait.ONCE_REGISTER_WIDE)
        && targets.places().size() == 1
        && targets.places().get(0) instanceof Place.Named target
        && target.type().equals(context.pointer);
  }

  private static Type typeOf(Port port) {
    return port.isBool() ? Type.BOOL : Type.Word.of(port.bits());
  }

  private Operator.Intrinsic resolve(IntrinsicCall call, boolean underCast) {
    Name name = call.getName();
    Resolution resolution = resolved.computeIfAbsent(name.getText(), context.target::resolve);
    if (resolution instanceof Resolution.Found found) {
      return new Operator.Intrinsic(found.row());
    }
    if (resolution instanceof Resolution.Renamed renamed) {
      Span written = context.span(call).through(context.span(name));
      context.older.replace(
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
      String message = "`#%s` does not come in this size".formatted(wrong.family().name());
      throw context.refusal(Code.UNKNOWN_INTRINSIC, name, message).cure("there is " + sizes);
    }

    String message = "there is no intrinsic " + OperationBuilder.nameOf(call);
    Diagnostic error = context.error(Code.UNKNOWN_INTRINSIC, name, message);
    throw new Refusal(context.nearMiss.suggest(error, name.getText(), this::names));
  }

  private Stream<String> names() {
    List<Family> families = context.target.families();
    return Streams.concat(
        PrimitiveReader.Use.names(),
        families.stream().map(Family::name),
        families.stream().flatMap(family -> family.rows().stream()).map(Instruction::name));
  }

  private Operator.Intrinsic widened(Instruction row, Cast cast) {
    List<Port> words = row.outputs().stream().filter(port -> !port.isBool()).toList();
    if (!cast.getTarget().endsWith("u") || words.size() != 1) {
      String message = "a cast on an intrinsic can only extend its one result with zeros";
      throw context.refusal(Code.TYPE_MISMATCH, cast, message);
    }
    int own = words.get(0).bits();
    int wanted = LiteralReader.sized(cast.getTarget()).bits();
    if (wanted == own) {
      return new Operator.Intrinsic(row);
    }
    if (wanted < own) {
      String message = "a cast on an intrinsic can only widen, but `#%s` gives `u%d`";
      throw context
          .refusal(Code.TYPE_MISMATCH, cast, message.formatted(row.name(), own))
          .cure("drop the cast: a narrower variable takes the low bits");
    }
    if (!row.is(Instruction.Trait.CLEARS_UPPER_BITS)
        || Type.isVector(Type.Word.of(own)) != Type.isVector(Type.Word.of(wanted))) {
      String message = "`#%s` does not extend its result to %d bits".formatted(row.name(), wanted);
      throw context
          .refusal(Code.TYPE_MISMATCH, cast, message)
          .cure("assign the result to a `u%d`, and cast that".formatted(own));
    }
    return new Operator.Intrinsic(row, OptionalInt.of(wanted));
  }
}
