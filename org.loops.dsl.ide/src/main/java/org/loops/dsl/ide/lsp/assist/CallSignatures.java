package org.loops.dsl.ide.lsp.assist;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.lsp4j.ParameterInformation;
import org.eclipse.lsp4j.SignatureHelp;
import org.eclipse.lsp4j.SignatureInformation;
import org.eclipse.lsp4j.jsonrpc.messages.Tuple;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures.Feature;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;

/** Signature help: finds the call that the cursor is in, and which argument it is at. */
public final class CallSignatures {
  private CallSignatures() {}

  public static Optional<SignatureHelp> at(CheckedFile file, Span cursor, ClientFeatures features) {
    TokensBefore before = TokensBefore.at(cursor);
    int end = before.tokens().size();
    for (int open = before.openBracket(end); open > 0; open = before.openBracket(open)) {
      Optional<SignatureInformation> callee =
          before.text(open).equals("(") ? callee(file, cursor, before, open - 1) : Optional.empty();
      if (callee.isPresent()) {
        if (!features.has(Feature.PARAMETER_OFFSETS)) {
          spellOutParameters(callee.get());
        }
        return Optional.of(new SignatureHelp(List.of(callee.get()), 0, commas(before, open)));
      }
    }
    return Optional.empty();
  }

  private static void spellOutParameters(SignatureInformation signature) {
    for (ParameterInformation parameter : signature.getParameters()) {
      Tuple.Two<Integer, Integer> offsets = parameter.getLabel().getRight();
      parameter.setLabel(signature.getLabel().substring(offsets.getFirst(), offsets.getSecond()));
    }
  }

  private static int commas(TokensBefore before, int open) {
    int commas = 0;
    int depth = 0;
    for (int at = open + 1; at < before.tokens().size(); at++) {
      switch (before.text(at)) {
        case "(", "[" -> depth++;
        case ")", "]" -> depth--;
        case "," -> commas += depth == 0 ? 1 : 0;
        default -> {}
      }
    }
    return commas;
  }

  private static Optional<SignatureInformation> callee(
      CheckedFile file, Span cursor, TokensBefore before, int at) {
    String name = before.text(at);
    if (before.text(at - 1).equals("#")) {
      return IntrinsicDocs.primitive(name)
          .map(primitive -> signature(primitive.usage(), primitive.summary()))
          .or(
              () ->
                  IntrinsicDocs.row(name, file.build().target()).map(CallSignatures::instruction));
    }
    return new Scope(file, cursor, before.tokens())
        .function(before.qualifier(at) + name)
        .map(function -> signature(function.detail(), ""));
  }

  private static SignatureInformation instruction(Instruction row) {
    SignatureInformation signature =
        signature(IntrinsicDocs.signature(row), IntrinsicDocs.summary(row));
    for (int index = 0; index < row.inputs().size(); index++) {
      signature
          .getParameters()
          .get(index)
          .setDocumentation(IntrinsicDocs.place(row.inputs().get(index), row).replace("`", ""));
    }
    return signature;
  }

  /** The parameters are in the label's last parentheses. Two may read alike, hence offsets. */
  private static SignatureInformation signature(String label, String documentation) {
    List<ParameterInformation> parameters = new ArrayList<>();
    Matcher each =
        Pattern.compile("[^, ][^,]*")
            .matcher(label)
            .region(label.lastIndexOf('(') + 1, label.lastIndexOf(')'));
    while (each.find()) {
      ParameterInformation parameter = new ParameterInformation();
      parameter.setLabel(Tuple.two(each.start(), each.end()));
      parameters.add(parameter);
    }
    return new SignatureInformation(label, documentation, parameters);
  }
}
