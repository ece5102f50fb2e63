; The per-user installer; windows.py defines the names in capitals.
; The profile lies elsewhere, in %LOCALAPPDATA%\nplm-keyboard, and nothing here touches it.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
Name "${NAME}"
BrandingText "${NAME} ${VERSION}"
OutFile "${OUT}"

; Always this folder, so that emptying it can never take anyone's files.
!define HOME "$LOCALAPPDATA\Programs\${NAME}"
!define PROGRAM '"${HOME}\pythonw.exe" -m nplm_keyboard'
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\${NAME}"
!define EVENT_MODIFY_STATE 2

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!define MUI_ICON "${BUNDLE}/icon.ico"
!define MUI_UNICON "${BUNDLE}/icon.ico"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Farewell)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION OpenEditor
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString Welcome ${LANG_ENGLISH} "${NAME} suggests words as you type, and works offline.$\n$\nIt is installed for you alone. If you have it already, your words and settings are kept."
LangString Welcome ${LANG_SIMPCHINESE} "${NAME} 在您打字时推荐词语，无需联网。$\n$\n它只为您本人安装。如果已经装过，您的词语和设置都会保留。"
LangString Farewell ${LANG_ENGLISH} "${NAME} will be removed. Your words and settings are kept."
LangString Farewell ${LANG_SIMPCHINESE} "即将卸载 ${NAME}。您的词语和设置都会保留。"
LangString StillOpen ${LANG_ENGLISH} "${NAME} is open. Save your work and close it, then choose Retry."
LangString StillOpen ${LANG_SIMPCHINESE} "${NAME} 正在运行。请保存并关闭，然后选择“重试”。"
LangString TooOld ${LANG_ENGLISH} "${NAME} needs Windows 10 or later."
LangString TooOld ${LANG_SIMPCHINESE} "${NAME} 需要 Windows 10 或更高版本。"

Var InUse
Var AssistantRan

; Windows lets no one write to a library that a program has loaded.
!macro CheckInUse
    StrCpy $InUse no
    ${If} ${FileExists} "${HOME}\${RUNTIME}"
        ClearErrors
        FileOpen $0 "${HOME}\${RUNTIME}" a
        ${If} ${Errors}
            StrCpy $InUse yes
        ${Else}
            FileClose $0
        ${EndIf}
    ${EndIf}
!macroend

!macro ResumeAssistant
    ${If} $AssistantRan == yes
        SetOutPath "$PROFILE"
        Exec '${PROGRAM} tray'
    ${EndIf}
!macroend

; The floating assistant is asked to stop. An editor may hold unsaved text, so it is never ended.
!macro RemoveProgram
    !insertmacro CheckInUse
    StrCpy $1 0 ; turns spent waiting for the assistant, which may be loading a model or storing words
    StrCpy $2 0 ; and for anything else
    ${While} $InUse == yes
        ; At every turn, since an assistant that is just starting cannot be asked yet.
        System::Call 'kernel32::OpenEventW(i ${EVENT_MODIFY_STATE}, i 0, w "${STOP_EVENT}") p .r0'
        ${If} $0 P<> 0
            StrCpy $AssistantRan yes
            System::Call 'kernel32::SetEvent(p r0)'
            System::Call 'kernel32::CloseHandle(p r0)'
            IntOp $1 $1 + 1
        ${Else}
            IntOp $2 $2 + 1
        ${EndIf}
        ${If} $1 > 240
        ${OrIf} $2 > 20
            ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDRETRY`
                !insertmacro ResumeAssistant
                SetErrorLevel 2
                Quit
            ${EndIf}
        ${EndIf}
        Sleep 500
        !insertmacro CheckInUse
    ${EndWhile}
    SetOutPath "$TEMP"
    RMDir /r "${HOME}"
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
        Abort
    ${EndIf}
    StrCpy $INSTDIR "${HOME}"
FunctionEnd

Function OpenEditor
    SetOutPath "$DOCUMENTS"
    Exec '${PROGRAM}'
FunctionEnd

Section
    SetDetailsPrint textonly
    !insertmacro RemoveProgram
    SetOutPath "${HOME}"
    ; First, so that an install that is cut short can still be removed.
    WriteUninstaller "${HOME}\uninstall.exe"
    WriteRegStr HKCU "${LISTING}" DisplayName "${NAME}"
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "${HOME}\icon.ico"
    WriteRegStr HKCU "${LISTING}" InstallLocation "${HOME}"
    WriteRegStr HKCU "${LISTING}" UninstallString '"${HOME}\uninstall.exe"'
    WriteRegStr HKCU "${LISTING}" QuietUninstallString '"${HOME}\uninstall.exe" /S'
    WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
    File /r "${BUNDLE}/*"
    ; The shortcut's working folder, where the editor saves, must not be one that upgrades empty.
    SetOutPath "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${HOME}\pythonw.exe" "-m nplm_keyboard" "${HOME}\icon.ico"
    !insertmacro ResumeAssistant
SectionEnd

Section Uninstall
    SetDetailsPrint textonly
    !insertmacro RemoveProgram
    Delete "$SMPROGRAMS\${NAME}.lnk"
    DeleteRegKey HKCU "${LISTING}"
    ; Another copy of the program may be the one that starts at login.
    ReadRegStr $0 HKCU "${RUN_KEY}" "${NAME}"
    StrLen $1 '"${HOME}\'
    StrCpy $0 $0 $1
    ${If} $0 == '"${HOME}\'
        DeleteRegValue HKCU "${RUN_KEY}" "${NAME}"
        DeleteRegValue HKCU "${APPROVAL_KEY}" "${NAME}"
    ${EndIf}
SectionEnd
