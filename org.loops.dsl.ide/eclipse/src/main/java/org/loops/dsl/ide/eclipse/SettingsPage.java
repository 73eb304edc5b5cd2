package org.loops.dsl.ide.eclipse;

import org.eclipse.jface.preference.BooleanFieldEditor;
import org.eclipse.jface.preference.ComboFieldEditor;
import org.eclipse.jface.preference.FieldEditorPreferencePage;
import org.eclipse.jface.preference.StringFieldEditor;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.ui.IWorkbench;
import org.eclipse.ui.IWorkbenchPreferencePage;

/** The page "Jasmin" of the preferences. */
public final class SettingsPage extends FieldEditorPreferencePage
    implements IWorkbenchPreferencePage {
  public SettingsPage() {
    super(GRID);
  }

  @Override
  public void init(IWorkbench workbench) {
    setPreferenceStore(Settings.newStore());
    setDescription("Give one NAME=DIR on a line for each `from NAME require`.");
  }

  @Override
  protected void createFieldEditors() {
    Composite parent = getFieldEditorParent();
    addField(new IncludePathsField(parent));
    addField(new StringFieldEditor(Settings.COMPILER_FLAGS, "Compiler &flags:", parent));
    String[][] coverages = {
      {"Annotated functions", "annotated"}, {"All functions", "all"}, {"Off", "off"}
    };
    addField(
        new ComboFieldEditor(Settings.CHECK_SECRETS, "Check &constant time:", coverages, parent));
    addField(
        new BooleanFieldEditor(Settings.CHECK_SAFETY, "Check &safety after each edit", parent));
    addField(new BooleanFieldEditor(Settings.VALIDATE, "&Validate after each edit", parent));
  }

  private static final class IncludePathsField extends StringFieldEditor {
    private static final int COLUMNS = 50;
    private static final int LINES = 6;

    IncludePathsField(Composite parent) {
      super(
          Settings.INCLUDE_PATHS,
          "&Include paths:",
          COLUMNS,
          LINES,
          VALIDATE_ON_KEY_STROKE,
          parent);
      setErrorMessage("Each include path must be NAME=DIR.");
    }

    @Override
    protected boolean doCheckState() {
      return Settings.areIncludePaths(getStringValue());
    }
  }
}
