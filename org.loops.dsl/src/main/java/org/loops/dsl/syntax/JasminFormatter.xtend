package org.loops.dsl.syntax

import java.util.ArrayDeque
import java.util.HashMap
import org.eclipse.xtext.formatting2.AbstractFormatter2
import org.eclipse.xtext.formatting2.IFormattableDocument
import org.eclipse.xtext.formatting2.ITextReplacer
import org.eclipse.xtext.formatting2.ITextReplacerContext
import org.eclipse.xtext.formatting2.regionaccess.IComment
import org.eclipse.xtext.formatting2.regionaccess.IHiddenRegion
import org.eclipse.xtext.formatting2.regionaccess.ISemanticRegion
import org.eclipse.xtext.formatting2.regionaccess.ITextSegment
import org.loops.dsl.syntax.Spacing.Gap
import org.loops.dsl.syntax.ast.FunctionDefinition

import static extension org.loops.dsl.syntax.Spacing.*

/**
 * Rewrites the space between tokens, and nothing else. {@link Spacing} says what each gap should
 * be; this class indents, and fits the comments in. It replaces each gap whole, because Xtext's own
 * replacers would also rewrite the text of block comments.
 */
class JasminFormatter extends AbstractFormatter2 {
  static val STEP = 2

  /** How far a comma at the start of a line stands to the left of its item. */
  static val HANG = ', '.length

  override format(Object root, IFormattableDocument document) {
    val first = textRegionAccess.regionForRootEObject.previousHiddenRegion
    val text = textRegionAccess.regionForDocument.text
    val layout = new Layout(if(text.contains('\r\n')) '\r\n' else '\n', new CommaFirstLists(first.nextSemanticRegion))
    for (var gap = first; gap !== null; gap = gap.nextHiddenRegion) {
      document.addReplacer(new Replacer(gap, layout.fill(gap)))
    }
  }

  /** Goes through the gaps in order. */
  private static class Layout {
    val String lineBreak
    val CommaFirstLists lists

    /** By the first token of the list. */
    val commaColumns = new HashMap<ISemanticRegion, Integer>

    /** For each open bracket or block, the indentation of its closing line. */
    val open = new ArrayDeque<Pair<ISemanticRegion, Integer>>
    var lineIndent = 0
    var column = 0

    new(String lineBreak, CommaFirstLists lists) {
      this.lineBreak = lineBreak
      this.lists = lists
    }

    def String fill(IHiddenRegion gap) {
      val before = gap.previousSemanticRegion
      val after = gap.nextSemanticRegion
      if (before !== null) {
        track(before)
      }
      val text = rewrite(gap, before, after)
      if (lists.startsAt(after)) {
        commaColumns.put(after, commaColumn(after, text))
      }
      val commas = commaColumns.get(lists.startOf(after) ?: after)
      if (commas !== null && !after.startsUnit) {
        lineIndent = commas + HANG
      }
      column = columnAfter(text)
      text
    }

    /** Under the end of what opens the list, or else to the left of its first item. */
    private def int commaColumn(ISemanticRegion start, String gap) {
      if(start.startsUnit) columnAfter(gap) else if(start.startsLine) columnAfter(gap) - HANG else column - 1
    }

    private def int columnAfter(String text) {
      val lastBreak = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r'))
      if(lastBreak < 0) column + text.length else text.length - lastBreak - 1
    }

    private def Gap wanted(ISemanticRegion before, ISemanticRegion after) {
      if (before === null || after === null) {
        Gap.NEW_LINE
      } else if (lists.startsAt(after) && !after.startsUnit) {
        Gap.SPACE
      } else {
        between(before, after)
      }
    }

    private def String rewrite(IHiddenRegion gap, ISemanticRegion before, ISemanticRegion after) {
      val out = new StringBuilder
      var space = ''
      var atStart = before === null
      var mayBeBlank = before === null || !before.opensBlock
      for (part : gap.parts) {
        if (part instanceof IComment) {
          if (!atStart) {
            out.append(if(space.contains('\n')) newLine(space, mayBeBlank, innerIndent(after)) else aligned(space))
          }
          out.append(if(part.text.startsWith('//')) part.text.stripTrailing else part.text)
          atStart = false
          mayBeBlank = true
          space = ''
        } else {
          space += part.text.replace('\r\n', '\n').replace('\r', '\n')
        }
      }
      if (after === null) {
        out.append(if(atStart) '' else lineBreak)
      } else if (!atStart) {
        out.append(beforeToken(after, wanted(before, after), space, gap.containsComment, mayBeBlank))
      }
      out.toString
    }

    private def String beforeToken(ISemanticRegion token, Gap wanted, String space, boolean commented, boolean mayBeBlank) {
      val keepsBreak = space.contains('\n') && (commented || wanted != Gap.SAME_LINE)
      if (keepsBreak || wanted == Gap.NEW_LINE) {
        newLine(space, mayBeBlank && !token.closesBlock, indentOf(token))
      } else if (wanted == Gap.AS_WRITTEN) {
        aligned(space)
      } else if (wanted == Gap.NOTHING && !commented) {
        ''
      } else {
        ' '
      }
    }

    /** Keeps columns that were aligned by hand. */
    private static def String aligned(String space) {
      if(space.empty || space.contains('\t')) ' ' else space
    }

    private def String newLine(String space, boolean mayBeBlank, int indent) {
      val blank = mayBeBlank && space.indexOf('\n') != space.lastIndexOf('\n')
      lineIndent = indent
      lineBreak.repeat(if(blank) 2 else 1) + ' '.repeat(indent)
    }

    private def void track(ISemanticRegion token) {
      column = columnAfter(token.text)
      if (token.opensBlock) {
        open.push(token -> blockIndent)
      } else if (token.headsCommas) {
        open.push(token -> column - 1)
      } else if (token.isOpener) {
        // Parameters go deeper than the body that follows them.
        open.push(token -> lineIndent + if(token.semanticElement instanceof FunctionDefinition) STEP else 0)
      } else if (token.isCloser && !open.empty) {
        open.pop
      }
    }

    /** Whether this is a bracket that has the commas of its list, and its closer, below it. */
    private def boolean headsCommas(ISemanticRegion token) {
      val next = token.nextSemanticRegion
      token.isOpener && lists.startsAt(next) && !next.startsLine
    }

    private def int blockIndent() {
      val block = open.findFirst[key.opensBlock]
      if(block === null) 0 else block.value + STEP
    }

    private def int indentOf(ISemanticRegion token) {
      if (token.isCloser && !open.empty) {
        open.peek.value
      } else if (lists.startOf(token) !== null) {
        commaColumns.get(lists.startOf(token))
      } else {
        innerIndent(token) + if(lists.startsAt(token) && !token.startsUnit) HANG else 0
      }
    }

    /** One step inside the innermost bracket, and one more where a line continues a statement. */
    private def int innerIndent(ISemanticRegion token) {
      if (!open.empty && !open.peek.key.opensBlock) {
        return open.peek.value + STEP
      }
      val level = token === null || token.startsUnit || token.opensBlock || token.closesBlock ||
        token.headsCommas || token.text == 'else'
      blockIndent + if(level) 0 else STEP
    }
  }

  private static class Replacer implements ITextReplacer {
    val ITextSegment gap
    val String text

    new(ITextSegment gap, String text) {
      this.gap = gap
      this.text = text
    }

    override getRegion() {
      gap
    }

    override createReplacements(ITextReplacerContext context) {
      if (gap.text != text) {
        context.addReplacement(gap.replaceWith(text))
      }
      context
    }
  }
}
