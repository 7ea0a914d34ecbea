@rem Gives cmd.exe the word that "npm start" uses to replace a POSIX shell, which would not pass signals on.
@%*
